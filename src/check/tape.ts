const ABSENT = 0xff;

/** Values as bytes, to be taken in the order in which they were put. It grows as needed. */
export class Tape {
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

  putNumber(number: number): void {
    const start = this.#reserve(8);
    this.#view.setFloat64(start, number, true);
  }

  takeNumber(): number {
    return this.#view.getFloat64((this.position += 8) - 8, true);
  }

  /** A whole number below 65,536. */
  putSmall(number: number): void {
    const start = this.#reserve(2);
    this.#view.setUint16(start, number, true);
  }

  takeSmall(): number {
    return this.#view.getUint16((this.position += 2) - 2, true);
  }

  /** Quick, but only for short Latin-1 text. If it returns false, what it put is of no use. */
  putWord(word: string | undefined): boolean {
    const start = this.#reserve(1 + (word?.length ?? 0));
    const bytes = this.#bytes;
    bytes[start] = word?.length ?? ABSENT;
    if (word === undefined) return true;
    let bits = 0;
    for (let index = 0; index < word.length; index++) bits |= bytes[start + 1 + index] = word.charCodeAt(index);
    return word.length < ABSENT && bits <= 0xff;
  }

  takeWord(): string | undefined {
    const length = this.#view.getUint8(this.position++);
    return length === ABSENT ? undefined : this.#bytes.toString('latin1', this.position, (this.position += length));
  }

  putJson(value: unknown): void {
    const text = JSON.stringify(value);
    const length = Buffer.byteLength(text);
    this.putNumber(length);
    const start = this.#reserve(length);
    this.#bytes.write(text, start);
  }

  takeJson(): unknown {
    const length = this.takeNumber();
    return JSON.parse(this.#bytes.toString('utf8', this.position, (this.position += length)));
  }

  /** Puts a part of another tape. */
  copy(from: Tape, start: number, end: number): void {
    const to = this.#reserve(end - start);
    from.#bytes.copy(this.#bytes, to, start, end);
  }

  /** Moves on by `length`, and gives the place where that starts. */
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
