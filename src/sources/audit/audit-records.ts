import {isMap, type JsonMap} from '../../model/object.js';
import type {Write} from '../../model/write.js';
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
/** Exports nest a few levels at most. */
const MAX_DEPTH = 8;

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
    this.#take(value, lineNumber, undefined, 0);
  }

  unparsed(text: string, lineNumber: number): void {
    const event = parseTruncated(text);
    if (event === undefined) this.listener.unreadable(text, lineNumber);
    else this.record(event, lineNumber);
  }

  #take(value: unknown, line: number, at: number | undefined, depth: number): void {
    if (depth > MAX_DEPTH || !this.#unwrap(value, line, at, depth + 1)) this.listener.unreadable('"', line);
  }

  #unwrap(value: unknown, line: number, at: number | undefined, depth: number): boolean {
    if (typeof value === 'string') {
      if (value.endsWith('}') && this.takeUnparsed(value)) return true;
      return this.#unwrap(parseJson(value) ?? parseTruncated(value), line, at, depth);
    }
    if (Array.isArray(value)) {
      const time = value.find((cell) => isMap(cell) && cell.field === '@timestamp') as JsonMap | undefined;
      for (const item of value) this.#take(item, line, timeOf(time?.value) ?? at, depth);
      return true;
    }
    if (!isMap(value)) return false;
    if ('auditID' in value) return this.#event(value, at);
    const list = LIST_KEYS.find((key) => Array.isArray(value[key]));
    if (list) return this.#unwrap(value[list], line, at, depth);
    for (const cloud of EXPORTS) {
      const inner = cloud.unwrap(value);
      if (inner?.event !== undefined) this.#take(inner.event, line, inner.at ?? at, depth);
      if (inner) return true;
    }
    return false;
  }

  #event(event: JsonMap, loggedAt: number | undefined): boolean {
    rememberSecretsIn(event);
    if (lacksOutcome(event)) return false;
    const at = timeOf(event.stageTimestamp) ?? loggedAt ?? timeOf(event.requestReceivedTimestamp);
    this.listener.event(at, writeOfEvent(event));
    return true;
  }
}
