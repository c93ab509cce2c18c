import {randomUUID} from 'node:crypto';
import {closeSync, openSync, readSync, unlinkSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {messageOf, UserError} from '../../../model/user-error.js';
import {ByteBuffer} from './byte-buffer.js';

/** Turns items into bytes and back. */
export interface Codec<Item> {
  encode(item: Item, buffer: ByteBuffer): void;
  decode(buffer: ByteBuffer): Item;
}

/** Sorted rows on disk, each a key and an item. */
interface Block {
  firstKey: number;
  position: number;
  length: number;
}

interface Cursor {
  /** The key of the next row. */
  key: number;
  block: Block;
  buffer: ByteBuffer;
}

const BLOCKS_PER_SPILL = 32;

/**
 * A stable external merge sort, for more items than fit in memory. Input files can't simply be merged as they are read:
 * clouds export the newest event first, and people concatenate files in any order.
 */
export class DiskSorter<Item> {
  /** The rows not yet on disk. They are encoded at once, so that the garbage collector never has to move them. */
  readonly #rows = new ByteBuffer();
  readonly #rowRanges: Array<{key: number; start: number; end: number}> = [];
  readonly #blocks: Block[] = [];
  #file: number | undefined;
  #size = 0;

  /** `capacity` is in bytes. */
  constructor(
    private readonly codec: Codec<Item>,
    private readonly capacity = 1024 * 1024,
  ) {}

  add(key: number, item: Item): void {
    const start = this.#rows.position;
    this.#rows.writeNumber(key);
    this.codec.encode(item, this.#rows);
    this.#rowRanges.push({key, start, end: this.#rows.position});
    if (this.#rows.position >= this.capacity) this.#spill();
  }

  /** Can only be called once. A block is in memory only while its key range overlaps the current key. */
  *sorted(): Generator<Item, void> {
    const waiting = this.#blocks.toSorted((a, b) => b.firstKey - a.firstKey);
    const [unspilled] = this.#drain(Infinity);
    const cursors = unspilled ? [cursorOn(unspilled.block, unspilled.bytes)] : [];
    for (;;) {
      let least: Cursor | undefined;
      for (const cursor of cursors) if (!least || precedes(cursor, least)) least = cursor;
      const block = waiting.at(-1);
      if (block && (!least || block.firstKey <= least.key)) {
        waiting.pop();
        cursors.push(cursorOn(block, this.#load(block)));
      } else if (least) {
        yield this.codec.decode(least.buffer);
        if (least.buffer.position < least.block.length) least.key = least.buffer.readNumber();
        else cursors.splice(cursors.indexOf(least), 1);
      } else {
        return;
      }
    }
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  #spill(): void {
    try {
      this.#file ??= openUnlinked();
      for (const {block, bytes} of this.#drain(this.capacity / BLOCKS_PER_SPILL)) {
        writeFileSync(this.#file, bytes);
        this.#blocks.push(block);
      }
    } catch (error) {
      throw new UserError(
        `cannot sort the evidence in ${tmpdir()} (${messageOf(error)}). Set TMPDIR to a folder with room.`,
      );
    }
  }

  /**
   * Empties the rows in memory into sorted blocks of about `blockBytes`. Each block reuses the previous one's buffer.
   */
  *#drain(blockBytes: number): Generator<{block: Block; bytes: Buffer}, void> {
    const rows = this.#rowRanges.splice(0).sort((a, b) => a.key - b.key);
    this.#rows.position = 0;
    const buffer = new ByteBuffer();
    let firstKey: number | undefined;
    let left = rows.length;
    for (const {key, start, end} of rows) {
      firstKey ??= key;
      buffer.copy(this.#rows, start, end);
      if (--left > 0 && buffer.position < blockBytes) continue;
      const block = {firstKey, position: this.#size, length: buffer.position};
      this.#size += block.length;
      yield {block, bytes: buffer.written};
      [firstKey, buffer.position] = [undefined, 0];
    }
  }

  #load({position, length}: Block): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    readSync(this.#file ?? -1, bytes, 0, length, position);
    return bytes;
  }
}

function cursorOn(block: Block, bytes: Buffer): Cursor {
  const buffer = new ByteBuffer(bytes);
  return {key: buffer.readNumber(), block, buffer};
}

function precedes(a: Cursor, b: Cursor): boolean {
  return a.key === b.key ? a.block.position < b.block.position : a.key < b.key;
}

/** The file is unlinked at once, so it disappears however the process ends. */
function openUnlinked(): number {
  const path = join(tmpdir(), `kubectl-reconcile-${randomUUID()}`);
  const file = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return file;
}
