const NEWLINE = 0x0a;

/** Cuts a byte stream into lines. Each byte is scanned once, and copied only if its line spans chunks. */
export class LineSplitter {
  #partial: Buffer[] = [];

  /** Whether the stream so far stops in the middle of a line. */
  get midLine(): boolean {
    return this.#partial.length > 0;
  }

  *split(chunk: Buffer): Generator<string> {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      const tail = chunk.subarray(start, end);
      const line = this.midLine ? Buffer.concat([...this.#partial.splice(0), tail]) : tail;
      start = end + 1;
      if (line.length > 0) yield line.toString();
    }
    if (start < chunk.length) this.#partial.push(chunk.subarray(start));
  }
}
