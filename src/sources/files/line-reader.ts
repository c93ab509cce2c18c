import type {FileHandle} from 'node:fs/promises';
import {LineSplitter} from '../../line-splitter.js';

/** `cut` means that the line was beyond the limit, and that this is only its start. */
export type OnLine = (line: string, lineNumber: number, cut: boolean) => void;

const CHUNK_BYTES = 1024 * 1024;
const MARK_BYTES = 1024;

/** Reads whole lines from one open file as it grows, and starts again if it is truncated. */
export class LineReader {
  readonly #file: FileHandle;
  readonly #splitter = new LineSplitter(() => (this.#cut = true));
  #cut = false;
  #position = 0;
  #lines = 0;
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
      const bytes = await this.#bytesAt(this.#position, Math.min(CHUNK_BYTES, size - this.#position));
      if (bytes.length === 0) return;
      this.#position += bytes.length;
      this.#mark = Buffer.concat([this.#mark, bytes.subarray(-MARK_BYTES)]).subarray(-MARK_BYTES);
      this.#split(bytes, onLine);
    }
  }

  /** Gives up waiting for the end of the last line. */
  flush(onLine?: OnLine): void {
    if (this.#splitter.midLine) this.#split(Buffer.from('\n'), onLine);
  }

  async #truncated(): Promise<boolean> {
    const {length} = this.#mark;
    return length > 0 && !this.#mark.equals(await this.#bytesAt(this.#position - length, length));
  }

  async #bytesAt(position: number, length: number): Promise<Buffer> {
    const {buffer, bytesRead} = await this.#file.read(Buffer.allocUnsafe(length), 0, length, position);
    return buffer.subarray(0, bytesRead);
  }

  #split(bytes: Buffer, onLine: OnLine | undefined): void {
    for (const line of this.#splitter.splitBytes(bytes)) {
      this.#lines++;
      onLine?.(line.toString(), this.#lines, this.#cut);
      this.#cut = false;
    }
  }
}
