import type {LogTime} from './time.js';

/** The line that begins one logged message. */
export interface LogRecord {
  time?: LogTime;
  /** Its structured fields, such as `namespace`, `controller` and `reconcileID`. */
  fields(): Record<string, unknown>;
}

/** Reads a line of its own format, after any prefix. `now` supplies the year where a line has none. */
export type LogFormat = (line: string, now: number) => LogRecord | undefined;
