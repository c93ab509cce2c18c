import {LIMITS} from '../model/limits.js';

const NEWLINE = 0x0a;

/**
 * Cuts a byte stream into lines. Each byte is scanned once, and copied only if its line spans chunks, so a chunk must
 * not be reused. A line over the limit is truncated: `onCut` is called, and its start is yielded at once.
 */
export class LineSplitter {
  #partial: Buffer[] = [];
  /** The bytes of the current line so far, kept or not. */
  #length = 0;

  constructor(private readonly onCut: () => void = () => {}) {}

  /** Whether the stream so far stops in the middle of a line. */
  get midLine(): boolean {
    return this.#length > 0;
  }

  /** The lines that this chunk ends, as text, without the empty ones. */
  *split(chunk: Buffer): Generator<string> {
    for (const line of this.splitBytes(chunk)) if (line.length > 0) yield line.toString();
  }

  *splitBytes(chunk: Buffer): Generator<Buffer> {
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline === -1 ? chunk.length : newline;
      const line = this.#take(chunk.subarray(start, end), newline !== -1);
      start = end + 1;
      if (line) yield line;
    }
  }

  #take(piece: Buffer, ends: boolean): Buffer | undefined {
    const [before, length] = [this.#length, this.#length + piece.length];
    this.#length = ends ? 0 : length;
    if (before > LIMITS.lineLength) return undefined;
    if (length > LIMITS.lineLength) {
      this.onCut();
      return Buffer.concat([...this.#partial.splice(0), piece], LIMITS.lineLength);
    }
    if (!ends) return void this.#partial.push(piece);
    return before === 0 ? piece : Buffer.concat([...this.#partial.splice(0), piece]);
  }
}
