import {LIMITS} from '../../model/limits.js';
import {tooLong} from './over-limit.js';

/** `more` means that the line goes on in the next call. */
export type OnText = (text: string, lineNumber: number, more: boolean) => void;

const LONGEST = 1024 * 1024;
// eslint-disable-next-line no-control-regex
const COLOUR = /\u001b\[[\d;]*[mK]/g;

export function withoutColour(text: string): string {
  return text.includes('\u001b') ? text.replace(COLOUR, '') : text;
}

/**
 * Splits text into lines. A very long line is delivered in parts, since a whole export can be a single line;
 * node:readline and split2 would buffer all of it.
 */
export class TextLines {
  #partial = '';
  #number = 1;
  #begun = false;

  constructor(
    private readonly onText: OnText,
    private readonly newline: '\n' | '\r' = '\n',
  ) {}

  write(text: string): void {
    let start = 0;
    for (let end = text.indexOf(this.newline); end !== -1; end = text.indexOf(this.newline, start)) {
      this.#finish(text.slice(start, end));
      start = end + 1;
    }
    this.#partial += text.slice(start);
    if (this.#partial.length < LONGEST) return;
    // Don't split in the middle of a colour code.
    const escape = this.#partial.indexOf('\u001b', this.#partial.length - 32);
    const cut = escape === -1 ? this.#partial.length : escape;
    this.onText(this.#partial.slice(0, cut), this.#number, true);
    this.#partial = this.#partial.slice(cut);
    this.#begun = true;
  }

  end(): void {
    if (this.#partial !== '' || this.#begun) this.#finish('');
  }

  #finish(rest: string): void {
    const line = this.#partial + rest;
    this.#partial = '';
    this.#begun = false;
    this.onText(line.endsWith('\r') ? line.slice(0, -1) : line, this.#number++, false);
  }
}

/** Joins the parts of a long line. */
export function wholeLines(onLine: (line: string, lineNumber: number) => void): OnText {
  let [line, bytes] = ['', 0];
  return (text, lineNumber, more) => {
    line += text;
    if (more || bytes > 0) bytes += Buffer.byteLength(text);
    if (bytes > LIMITS.lineLength) throw tooLong('line', lineNumber);
    if (more) return;
    onLine(line, lineNumber);
    [line, bytes] = ['', 0];
  };
}
