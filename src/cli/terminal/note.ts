import {printable} from '../../model/printable.js';

/** One line on stderr. */
export function note(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}
