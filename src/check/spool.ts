import {randomUUID} from 'node:crypto';
import {closeSync, openSync, readSync, unlinkSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {messageOf, UserError} from '../user-error.js';
import {Tape} from './tape.js';

/** Turns items into bytes and back. */
export interface Packing<Item> {
  pack(item: Item, tape: Tape): void;
  unpack(tape: Tape): Item;
}

/** Sorted rows on disk, each a key and an item. */
interface Block {
  firstKey: number;
  position: number;
  length: number;
}

interface Cursor {
  /** The next row's. */
  key: number;
  block: Block;
  tape: Tape;
}

const BLOCKS_A_SPILL = 32;

/**
 * Sorts more items than fit in memory; those with equal keys stay in their order. Files can't just be merged as they
 * are read: clouds export the newest event first, and people join files in any order.
 */
export class Spool<Item> {
  /** The rows that are not yet on disk. They are packed at once, so that the garbage collector never has to move them. */
  readonly #rows = new Tape();
  readonly #places: Array<{key: number; start: number; end: number}> = [];
  readonly #blocks: Block[] = [];
  #file: number | undefined;
  #size = 0;

  /** `capacity` is in bytes. */
  constructor(
    private readonly packing: Packing<Item>,
    private readonly capacity = 1024 * 1024,
  ) {}

  add(key: number, item: Item): void {
    const start = this.#rows.position;
    this.#rows.putNumber(key);
    this.packing.pack(item, this.#rows);
    this.#places.push({key, start, end: this.#rows.position});
    if (this.#rows.position >= this.capacity) this.#spill();
  }

  /** Once only. A block is in memory only while its keys overlap the present one. */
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
        yield this.packing.unpack(least.tape);
        if (least.tape.position < least.block.length) least.key = least.tape.takeNumber();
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
      this.#file ??= openNameless();
      for (const {block, bytes} of this.#drain(this.capacity / BLOCKS_A_SPILL)) {
        writeFileSync(this.#file, bytes);
        this.#blocks.push(block);
      }
    } catch (error) {
      throw new UserError(
        `cannot sort the evidence in ${tmpdir()} (${messageOf(error)}). Set TMPDIR to a folder with room.`,
      );
    }
  }

  /** Takes the rows in memory, sorted, as blocks of about `blockBytes`. Each block's bytes overwrite the last's. */
  *#drain(blockBytes: number): Generator<{block: Block; bytes: Buffer}, void> {
    const rows = this.#places.splice(0).sort((a, b) => a.key - b.key);
    this.#rows.position = 0;
    const tape = new Tape();
    let firstKey: number | undefined;
    let left = rows.length;
    for (const {key, start, end} of rows) {
      firstKey ??= key;
      tape.copy(this.#rows, start, end);
      if (--left > 0 && tape.position < blockBytes) continue;
      const block = {firstKey, position: this.#size, length: tape.position};
      this.#size += block.length;
      yield {block, bytes: tape.written};
      [firstKey, tape.position] = [undefined, 0];
    }
  }

  #load({position, length}: Block): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    readSync(this.#file ?? -1, bytes, 0, length, position);
    return bytes;
  }
}

function cursorOn(block: Block, bytes: Buffer): Cursor {
  const tape = new Tape(bytes);
  return {key: tape.takeNumber(), block, tape};
}

function precedes(a: Cursor, b: Cursor): boolean {
  return a.key === b.key ? a.block.position < b.block.position : a.key < b.key;
}

/** With no name, it is gone however the process ends. */
function openNameless(): number {
  const path = join(tmpdir(), `kubectl-reconcile-${randomUUID()}`);
  const file = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return file;
}
