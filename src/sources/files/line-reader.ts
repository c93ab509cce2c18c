import type {FileHandle} from 'node:fs/promises';
import {LineSplitter} from '../../files/line-splitter.js';
import {ChunkDecoder} from '../../files/text.js';

/** `cut` means that the line was beyond the limit, and that this is only its start. */
export type OnLine = (line: string, lineNumber: number, cut: boolean) => void;

const CHUNK_BYTES = 1024 * 1024;
const TAIL_BYTES = 1024;

/** Reads whole lines from one open file as it grows, and starts again if it is truncated. */
export class LineReader {
  readonly #file: FileHandle;
  readonly #splitter = new LineSplitter(() => (this.#cut = true));
  #decoder = new ChunkDecoder();
  #cut = false;
  #position = 0;
  #lines = 0;
  /**
   * The bytes just before `#position`. They change if the file is truncated, even if it grows back to the same size.
   */
  #tail = Buffer.alloc(0);

  constructor(file: FileHandle) {
    this.#file = file;
  }

  /** Reads to the file's present end, or stops `shortBy` bytes before it. Without a listener, lines are only counted. */
  async read(onLine?: OnLine, shortBy = 0): Promise<void> {
    if (await this.#truncated()) {
      this.flush(onLine);
      this.#position = this.#lines = 0;
      this.#tail = Buffer.alloc(0);
      this.#decoder = new ChunkDecoder();
    }
    const size = (await this.#file.stat()).size - shortBy;
    while (this.#position < size) {
      const bytes = await this.#bytesAt(this.#position, Math.min(CHUNK_BYTES, size - this.#position));
      if (bytes.length === 0) return;
      this.#position += bytes.length;
      this.#tail = Buffer.concat([this.#tail, bytes.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
      this.#split(this.#decoder.write(bytes), onLine);
    }
  }

  /** Delivers the last line even though it has no line break yet. */
  flush(onLine?: OnLine): void {
    if (this.#splitter.midLine) this.#split('\n', onLine);
  }

  async #truncated(): Promise<boolean> {
    const {length} = this.#tail;
    return length > 0 && !this.#tail.equals(await this.#bytesAt(this.#position - length, length));
  }

  async #bytesAt(position: number, length: number): Promise<Buffer> {
    const {buffer, bytesRead} = await this.#file.read(Buffer.allocUnsafe(length), 0, length, position);
    return buffer.subarray(0, bytesRead);
  }

  #split(text: string, onLine: OnLine | undefined): void {
    for (const line of this.#splitter.splitBytes(Buffer.from(text))) {
      this.#lines++;
      onLine?.(line.toString(), this.#lines, this.#cut);
      this.#cut = false;
    }
  }
}
