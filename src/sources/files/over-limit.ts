import {LIMITS, showMebibytes} from '../../model/limits.js';
import {UserError} from '../../model/user-error.js';

/** Input that exceeds a limit. Parsers don't know the file's name, so the caller adds it with `inFile`. */
export class OverLimitError extends UserError {
  inFile(file: string): UserError {
    return new UserError(`${file}: ${this.message}`);
  }
}

export function tooLong(what: 'line' | 'record', line: number): OverLimitError {
  const place = what === 'line' ? `line ${line}` : `the record at line ${line}`;
  return new OverLimitError(
    `${place} is longer than the limit of ${showMebibytes(LIMITS.lineLength)}. Remove it, or save the file with one record a line.`,
  );
}

export function tooDeep(line: number): OverLimitError {
  return new OverLimitError(
    `the record at line ${line} is nested deeper than the limit of ${LIMITS.nesting} levels. Remove that record.`,
  );
}
