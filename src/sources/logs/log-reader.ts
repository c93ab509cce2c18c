import {Recent} from '../../history/recent.js';
import type {Write} from '../../history/write.js';
import {conflictKey, conflictsIn, mayHoldConflict} from '../conflict-messages.js';
import {controllerOf, namespaceOf} from './fields.js';
import type {LogRecord} from './format.js';
import {FORMATS} from './formats/index.js';
import {withRequestUrl} from './request-url.js';
import type {LogTime} from './time.js';
import {Trace} from './trace.js';
import {unwrap} from './wrapping.js';

export interface LineFacts {
  /** It is in a known format, continues a line that was, or holds a 409. */
  recognised: boolean;
  /** Epoch milliseconds. A guess where the hits are `untimed`. */
  at?: number;
  hits: Write[];
}

const REMEMBERED = 2000;
const LONGEST_JOINED = 1024 * 1024;
/** Regular expressions run out of stack on several times this much. */
const PIECE = 2 * 1024 * 1024;
/** With no reconcileID to go by, how soon "Reconciler error" follows the controller's own line. */
const RETOLD_WITHIN_MS = 1000;

/** Finds the 409s in one controller's log, a line at a time. A 409 that is logged twice is given once. */
export class LogReader {
  readonly #trace = new Trace();
  /** The 409s of the current message and its traceback. */
  readonly #told = new Set<string>();
  readonly #byReconcile = new Recent<true>(REMEMBERED);
  /** When the controller itself logged a 409 that controller-runtime has not yet repeated. */
  readonly #unrepeated = new Recent<number>(REMEMBERED);
  #record?: LogRecord;
  #partial = '';

  /** `now` supplies the year that klog leaves out. */
  constructor(private readonly now = Date.now()) {}

  read(line: string): LineFacts {
    if (line.length <= PIECE) return this.#readPiece(line);
    const pieces: LineFacts[] = [];
    for (let start = 0; start < line.length; start += PIECE)
      pieces.push(this.#readPiece(line.slice(start, start + PIECE)));
    return {
      recognised: pieces.some(({recognised}) => recognised),
      at: pieces[0]?.at,
      hits: pieces.flatMap(({hits}) => hits),
    };
  }

  #readPiece(line: string): LineFacts {
    const wrapped = unwrap(line);
    const text = this.#partial + wrapped.text;
    this.#partial = wrapped.partial && text.length < LONGEST_JOINED ? text : '';
    if (this.#partial !== '') return {recognised: true, hits: []};

    const record = this.#parse(text);
    const suspect = mayHoldConflict(text);
    const under = record ? undefined : this.#trace.take(text, suspect);
    if (record) this.#trace.reset();
    if (record || under?.fresh || (suspect && !under?.recognised && !under?.repeats)) this.#record = record;
    if (!under || under.fresh || (suspect && !under.repeats)) this.#told.clear();

    const time = surest(this.#record?.time, wrapped.time);
    const found = suspect ? this.#find(text, time) : undefined;
    const recognised = record !== undefined || found !== undefined || under?.recognised === true;
    return {recognised, at: recognised ? time?.at : undefined, hits: found ?? []};
  }

  #parse(text: string): LogRecord | undefined {
    for (const format of FORMATS) {
      const record = format(text, this.now);
      if (record) return record;
    }
    return undefined;
  }

  /** Undefined if the line quotes no 409; empty if it only repeats some. */
  #find(text: string, time: LogTime | undefined): Write[] | undefined {
    const fields = this.#record?.fields() ?? {};
    const quoted = conflictsIn(text, 'logs', namespaceOf(fields));
    if (quoted.length === 0) return undefined;
    const agent = controllerOf(fields);
    const untimed = time?.guessed ?? true;
    const isSummary = text.includes('Reconciler error');
    const fresh = quoted.filter((hit) => this.#isNew(conflictKey(hit), fields.reconcileID, isSummary, time?.at ?? 0));
    return withRequestUrl(fresh, text).map((hit) => ({...hit, ...(agent && {agent}), ...(untimed && {untimed})}));
  }

  #isNew(key: string, reconcileId: unknown, isSummary: boolean, at: number): boolean {
    if (this.#told.has(key)) return false;
    this.#told.add(key);
    const ownLineAt = this.#unrepeated.get(key);
    // A controller may log through a logger that doesn't carry the reconcileID.
    if (isSummary || typeof reconcileId !== 'string') this.#unrepeated.set(key, isSummary ? -Infinity : at);
    if (typeof reconcileId === 'string') {
      if (this.#byReconcile.get(`${reconcileId} ${key}`)) return false;
      this.#byReconcile.set(`${reconcileId} ${key}`, true);
    }
    return !(isSummary && ownLineAt !== undefined && Math.abs(at - ownLineAt) <= RETOLD_WITHIN_MS);
  }
}

/** A prefix's full time beats the line's own, where that lacks a year or a zone. */
function surest(own: LogTime | undefined, prefix: LogTime | undefined): LogTime | undefined {
  return own?.guessed && prefix?.guessed === false ? prefix : (own ?? prefix);
}
