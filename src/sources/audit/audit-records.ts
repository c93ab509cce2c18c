import {isMap, type JsonMap} from '../../model/object.js';
import type {Write} from '../../model/write.js';
import {unwrapExport, type Unwrapped} from '../files/envelopes.js';
import {LIST_KEYS, parseJson, type RecordListener} from '../files/json-records.js';
import {EXPORTS} from './exports/index.js';
import {lacksOutcome, mayBeWrite, writeOfEvent} from './native.js';
import {parseMetadataEvent} from './metadata-event.js';
import {mayHoldSecrets, rememberSecretsIn} from './secret-replies.js';
import {timeOf} from './time.js';
import {parseTruncated} from './truncated.js';

export interface AuditListener {
  /**
   * Called for every event, write or not. `at` is absent if the event has no time, and has a fraction if the log has
   * microseconds.
   */
  event(at: number | undefined, write?: Write): void;
  unreadable(text: string, lineNumber: number): void;
}

const NATIVE = '{"kind":"Event",';
const TIME_KEY = '"stageTimestamp":"';

/** Turns the records of an audit log, native or exported, into writes. */
export class AuditRecords implements RecordListener {
  constructor(private readonly listener: AuditListener) {}

  takeUnparsed(text: string): boolean {
    const plain = parseMetadataEvent(text);
    if (plain) return this.#event(plain, undefined);
    if (!text.startsWith(NATIVE) || mayBeWrite(text)) return false;
    const key = text.lastIndexOf(TIME_KEY);
    // A second opening means that two events share the line, and the first may be incomplete.
    if (key === -1 || text.includes(NATIVE, 1)) return false;
    if (mayHoldSecrets(text)) rememberSecretsIn(parseJson(text));
    const start = key + TIME_KEY.length;
    this.listener.event(timeOf(text.slice(start, text.indexOf('"', start))));
    return true;
  }

  record(value: unknown, lineNumber: number): void {
    const list = isMap(value) && !isEvent(value) ? LIST_KEYS.map((key) => value[key]).find(Array.isArray) : undefined;
    for (const each of unwrapExport(list ?? value, isEvent))
      if (!this.#take(each)) this.listener.unreadable('"', lineNumber);
  }

  unparsed(text: string, lineNumber: number): void {
    const event = parseTruncated(text);
    if (event === undefined) this.listener.unreadable(text, lineNumber);
    else this.record(event, lineNumber);
  }

  /** Returns whether the body was a part of an audit log. */
  #take({body, time}: Unwrapped): boolean {
    const record = typeof body === 'string' ? parseTruncated(body) : body;
    if (!isMap(record)) return false;
    const event = 'auditID' in record ? record : EXPORTS.find(({key}) => key in record)?.toEvent(record);
    return event === 'foreign' || (event !== undefined && this.#event(event, time?.at));
  }

  #event(event: JsonMap, loggedAt: number | undefined): boolean {
    rememberSecretsIn(event);
    if (lacksOutcome(event)) return false;
    const at = timeOf(event.stageTimestamp) ?? loggedAt ?? timeOf(event.requestReceivedTimestamp);
    this.listener.event(at, writeOfEvent(event));
    return true;
  }
}

function isEvent(map: JsonMap): boolean {
  return 'auditID' in map || EXPORTS.some(({key}) => key in map);
}
