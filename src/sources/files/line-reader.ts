import type {FileHandle} from 'node:fs/promises';
import {LIMITS} from '../../limits.js';

/** `cut` means that the line was beyond the limit, and that this is only its start. */
export type OnLine = (line: string, lineNumber: number, cut: boolean) => void;

const CHUNK_BYTES = 1024 * 1024;
const MARK_BYTES = 1024;
const NEWLINE = 0x0a;

/** Reads whole lines from one open file as it grows, and starts again if it is truncated. */
export class LineReader {
  readonly #file: FileHandle;
  readonly #chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  #position = 0;
  #lines = 0;
  /** The start of a line whose end has not been written yet. Bytes, since it may stop inside a character. */
  #partial: Buffer[] = [];
  #partialBytes = 0;
  /** The bytes just before `#position`. A file that was truncated and has grown back has its size, but not these. */
  #mark = Buffer.alloc(0);

  constructor(file: FileHandle) {
    this.#file = file;
  }

  /** Reads to the file's present end. Without a listener, lines are only counted. */
  async read(onLine?: OnLine): Promise<void> {
    if (await this.#truncated()) {
      this.flush(onLine);
      this.#position = this.#lines = 0;
      this.#mark = Buffer.alloc(0);
    }
    const {size} = await this.#file.stat();
    while (this.#position < size) {
      const length = Math.min(CHUNK_BYTES, size - this.#position);
      const {bytesRead} = await this.#file.read(this.#chunk, 0, length, this.#position);
      if (bytesRead === 0) return;
      const bytes = this.#chunk.subarray(0, bytesRead);
      this.#position += bytesRead;
      this.#mark = Buffer.concat([this.#mark, bytes.subarray(-MARK_BYTES)]).subarray(-MARK_BYTES);
      this.#split(bytes, onLine);
    }
  }

  /** Gives up waiting for the end of the last line. */
  flush(onLine?: OnLine): void {
    if (this.#partial.length > 0) this.#split(Buffer.of(NEWLINE), onLine);
  }

  async #truncated(): Promise<boolean> {
    const {length} = this.#mark;
    if (length === 0) return false;
    const {bytesRead} = await this.#file.read(this.#chunk, 0, length, this.#position - length);
    return !this.#mark.equals(this.#chunk.subarray(0, bytesRead));
  }

  #split(bytes: Buffer, onLine: OnLine | undefined): void {
    let start = 0;
    for (let end = bytes.indexOf(NEWLINE); end !== -1; end = bytes.indexOf(NEWLINE, start)) {
      this.#lines++;
      if (this.#partial.length === 0) {
        onLine?.(bytes.toString('utf8', start, end), this.#lines, false);
      } else {
        this.#keep(bytes.subarray(start, end));
        const [line, cut] = [Buffer.concat(this.#partial.splice(0)), this.#partialBytes > LIMITS.lineLength];
        this.#partialBytes = 0;
        onLine?.(line.toString('utf8', 0, LIMITS.lineLength), this.#lines, cut);
      }
      start = end + 1;
    }
    if (start < bytes.length) this.#keep(bytes.subarray(start));
  }

  #keep(bytes: Buffer): void {
    if (this.#partialBytes <= LIMITS.lineLength) this.#partial.push(Buffer.from(bytes));
    this.#partialBytes += bytes.length;
  }
}
