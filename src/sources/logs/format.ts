import type {LogTime} from '../files/time.js';

/** The parsed first line of a logged message. */
export interface LogRecord {
  time?: LogTime;
  /** Its structured fields, such as `namespace`, `controller` and `reconcileID`. */
  fields(): Record<string, unknown>;
}

/**
 * Parses a line after any prefix, or returns undefined if it is in another format. `now` supplies the year if the line
 * has none.
 */
export type LogFormat = (line: string, now: number) => LogRecord | undefined;
