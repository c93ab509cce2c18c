const ABSENT = 0xff;

/** A growing buffer of values, which are read in the order in which they were written. */
export class ByteBuffer {
  position = 0;
  #bytes: Buffer;
  #view: DataView;

  constructor(bytes: Buffer = Buffer.allocUnsafe(1024)) {
    this.#bytes = bytes;
    this.#view = viewOf(bytes);
  }

  get written(): Buffer {
    return this.#bytes.subarray(0, this.position);
  }

  writeNumber(number: number): void {
    const start = this.#reserve(8);
    this.#view.setFloat64(start, number, true);
  }

  readNumber(): number {
    return this.#view.getFloat64((this.position += 8) - 8, true);
  }

  /** For an integer from 0 to 65,535. */
  writeUint16(number: number): void {
    const start = this.#reserve(2);
    this.#view.setUint16(start, number, true);
  }

  readUint16(): number {
    return this.#view.getUint16((this.position += 2) - 2, true);
  }

  /**
   * Fast, but only for short Latin-1 text. Returns false for other text, and then the bytes written must be discarded.
   */
  writeShortText(word: string | undefined): boolean {
    const start = this.#reserve(1 + (word?.length ?? 0));
    const bytes = this.#bytes;
    bytes[start] = word?.length ?? ABSENT;
    if (word === undefined) return true;
    let bits = 0;
    for (let index = 0; index < word.length; index++) bits |= bytes[start + 1 + index] = word.charCodeAt(index);
    return word.length < ABSENT && bits <= 0xff;
  }

  readShortText(): string | undefined {
    const length = this.#view.getUint8(this.position++);
    return length === ABSENT ? undefined : this.#bytes.toString('latin1', this.position, (this.position += length));
  }

  writeJson(value: unknown): void {
    const text = JSON.stringify(value);
    const length = Buffer.byteLength(text);
    this.writeNumber(length);
    const start = this.#reserve(length);
    this.#bytes.write(text, start);
  }

  readJson(): unknown {
    const length = this.readNumber();
    return JSON.parse(this.#bytes.toString('utf8', this.position, (this.position += length)));
  }

  /** Appends a range of another buffer. */
  copy(from: ByteBuffer, start: number, end: number): void {
    const to = this.#reserve(end - start);
    from.#bytes.copy(this.#bytes, to, start, end);
  }

  /** Advances by `length` bytes, and returns the offset at which they start. */
  #reserve(length: number): number {
    const start = this.position;
    this.position += length;
    if (this.position > this.#bytes.length) {
      this.#bytes = Buffer.concat([this.#bytes], 2 * this.position);
      this.#view = viewOf(this.#bytes);
    }
    return start;
  }
}

function viewOf({buffer, byteOffset, length}: Buffer): DataView {
  return new DataView(buffer, byteOffset, length);
}
