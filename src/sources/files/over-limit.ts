import {LIMITS} from '../../limits.js';
import {UserError} from '../../user-error.js';

/** Input beyond one of the limits. Readers see only text, so whoever opened the file puts its name before the message. */
export class OverLimit extends UserError {
  naming(file: string): UserError {
    return new UserError(`${file}: ${this.message}`);
  }
}

export function tooLong(what: 'line' | 'record', line: number): OverLimit {
  const place = what === 'line' ? `line ${line}` : `the record at line ${line}`;
  return new OverLimit(
    `${place} is longer than the limit of ${showMebibytes(LIMITS.lineLength)}. Remove it, or save the file with one record a line.`,
  );
}

export function tooDeep(line: number): OverLimit {
  return new OverLimit(
    `the record at line ${line} is nested deeper than the limit of ${LIMITS.nesting} levels. Remove that record.`,
  );
}

export function showMebibytes(bytes: number): string {
  return `${bytes / 2 ** 20} MiB`;
}
