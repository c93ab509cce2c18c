import type {FailedReconcile} from '../../model/entry.js';
import {Recent} from '../../model/recent.js';
import type {Write} from '../../model/write.js';
import {conflictKey, conflictsIn, mayHoldConflict} from '../conflict-messages.js';
import {DuplicateFilter} from '../duplicate-filter.js';
import type {Envelope} from '../files/envelopes.js';
import {controllerOf, namespaceOf, pairsOf, reconcilingOf} from './fields.js';
import type {LogRecord} from './format.js';
import {FORMATS} from './formats/index.js';
import {withRequestUrl} from './request-url.js';
import type {LogTime} from '../files/time.js';
import {StackTrace} from './stack-trace.js';
import {stripPrefix} from './prefixes.js';
import {serverErrorIn, tellsOfFailedReconcile} from './reconcile-errors.js';

export interface LineFacts {
  /** Whether the line is in a known format, continues such a line, or quotes a 409. */
  recognised: boolean;
  /** Epoch milliseconds. Only a guess if the conflicts are `untimed`. */
  at?: number;
  conflicts: Write[];
  failure?: FailedReconcile;
}

const REMEMBERED = 2000;
const LONGEST_WORDING = 500;
const LONGEST_JOINED = 1024 * 1024;
/** Long lines are read in parts of this size, since regular expressions overflow the stack at several times as much. */
const PART_LENGTH = 2 * 1024 * 1024;
/** Without a reconcileID, a "Reconciler error" this soon after the controller's own line is taken for the same 409. */
const DUPLICATE_WITHIN_MS = 1000;

/** Finds the 409s in one controller's log, a line at a time. A 409 that is logged twice is returned once. */
export class LogReader {
  readonly #stackTrace = new StackTrace();
  /** The 409s of the current message and its traceback. */
  readonly #inMessage = new Set<string>();
  readonly #byReconcile = new Recent<true>(REMEMBERED);
  /** When the controller itself logged a 409 that controller-runtime has not yet repeated. */
  readonly #unrepeated = new Recent<number>(REMEMBERED);
  readonly #layers = new DuplicateFilter(DUPLICATE_WITHIN_MS);
  #record?: LogRecord;
  #partial = '';

  /** `now` supplies the year that klog leaves out. */
  constructor(private readonly now = Date.now()) {}

  read(line: string, envelope: Envelope = {}): LineFacts {
    if (line.length <= PART_LENGTH) return this.#readPart(line, envelope);
    const parts: LineFacts[] = [];
    for (let start = 0; start < line.length; start += PART_LENGTH)
      parts.push(this.#readPart(line.slice(start, start + PART_LENGTH), envelope));
    return {
      recognised: parts.some(({recognised}) => recognised),
      at: parts[0]?.at,
      conflicts: parts.flatMap(({conflicts}) => conflicts),
    };
  }

  #readPart(line: string, envelope: Envelope): LineFacts {
    const wrapped = stripPrefix(line);
    const pod = envelope.pod ?? wrapped.pod;
    const text = this.#partial + wrapped.text;
    this.#partial = wrapped.partial && text.length < LONGEST_JOINED ? text : '';
    if (this.#partial !== '') return {recognised: true, conflicts: []};

    const record = this.#parse(text);
    const mayQuoteConflict = mayHoldConflict(text);
    const under = record ? undefined : this.#stackTrace.take(text, mayQuoteConflict);
    if (record) this.#stackTrace.reset();
    if (record || under?.fresh || (mayQuoteConflict && !under?.recognised && !under?.repeats)) this.#record = record;
    if (!under || under.fresh || (mayQuoteConflict && !under.repeats)) this.#inMessage.clear();

    const time = mostPrecise(this.#record?.time, envelope.time ?? wrapped.time);
    const found = mayQuoteConflict ? this.#find(text, time, pod, record !== undefined) : undefined;
    const recognised = record !== undefined || found !== undefined || under?.recognised === true;
    const failure =
      record && !found && tellsOfFailedReconcile(text) ? this.#failure(record, text, time, pod) : undefined;
    return {recognised, at: recognised ? time?.at : undefined, conflicts: found ?? [], failure};
  }

  #parse(text: string): LogRecord | undefined {
    for (const format of FORMATS) {
      const record = format(text, this.now);
      if (record) return record;
    }
    return undefined;
  }

  /** Undefined if the line quotes no 409; empty if it only repeats some. */
  #find(text: string, time: LogTime | undefined, pod: string | undefined, isHeader: boolean): Write[] | undefined {
    // A collector may have taken the header off the line.
    const fields = this.#record?.fields() ?? pairsOf(text);
    const quoted = conflictsIn(text, 'logs', namespaceOf(fields));
    if (quoted.length === 0) return undefined;
    const [agent, reconciling] = [controllerOf(fields) ?? pod, reconcilingOf(fields)];
    const untimed = time?.guessed ?? true;
    const isSummary = text.includes('Reconciler error');
    const fresh = quoted
      .filter((conflict) => this.#isNew(conflictKey(conflict), fields.reconcileID, isSummary, time?.at ?? 0))
      .filter(
        (conflict) =>
          !isHeader ||
          isSummary ||
          fields.reconcileID !== undefined ||
          this.#isFirstLayer(`${agent} ${conflictKey(conflict)}`, text.replaceAll(conflict.namespace ?? '', ''), time),
      );
    return withRequestUrl(fresh, text).map((conflict) => ({
      ...conflict,
      ...(agent && {agent}),
      ...(reconciling && {reconciling}),
      ...(untimed && {untimed}),
    }));
  }

  #failure(record: LogRecord, text: string, time: LogTime | undefined, pod?: string): FailedReconcile | undefined {
    const fields = record.fields();
    const about = {agent: controllerOf(fields) ?? pod, namespace: namespaceOf(fields), name: reconcilingOf(fields)};
    if (!this.#isFirstLayer(JSON.stringify(about), text, time)) return undefined;
    return {type: 'failed-reconcile', ...about, ...serverErrorIn(text)};
  }

  /** Each layer that an error passes through may log it, in words of its own. */
  #isFirstLayer(key: string, text: string, time: LogTime | undefined): boolean {
    const wording = text.slice(0, LONGEST_WORDING).replace(/\w*\d[\w.-]*/g, '');
    return time === undefined || this.#layers.isNew(key, wording, time.at);
  }

  #isNew(key: string, reconcileId: unknown, isSummary: boolean, at: number): boolean {
    if (this.#inMessage.has(key)) return false;
    this.#inMessage.add(key);
    const ownLineAt = this.#unrepeated.get(key);
    // A controller may log through a logger that doesn't carry the reconcileID.
    if (isSummary || typeof reconcileId !== 'string') this.#unrepeated.set(key, isSummary ? -Infinity : at);
    if (typeof reconcileId === 'string') {
      if (this.#byReconcile.get(`${reconcileId} ${key}`)) return false;
      this.#byReconcile.set(`${reconcileId} ${key}`, true);
    }
    return !(isSummary && ownLineAt !== undefined && Math.abs(at - ownLineAt) <= DUPLICATE_WITHIN_MS);
  }
}

/** Prefers the prefix's time if it is complete and the line's own lacks a year or a zone. */
function mostPrecise(own: LogTime | undefined, prefix: LogTime | undefined): LogTime | undefined {
  return own?.guessed && prefix?.guessed === false ? prefix : (own ?? prefix);
}
