import {randomUUID} from 'node:crypto';
import {closeSync, openSync, readSync, unlinkSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {messageOf, UserError} from '../user-error.js';

/** The key, the order of arrival, and the item. */
type Row<Item> = [number, number, Item];

/** Sorted rows on disk. */
interface Block {
  firstKey: number;
  position: number;
  length: number;
}

interface Cursor<Item> {
  rows: Array<Row<Item>>;
  next: number;
}

const BLOCKS_A_SPILL = 40;

/**
 * Sorts more items than fit in memory; those with equal keys stay in their order. Files can't just be merged as they
 * are read: clouds export the newest event first, and people join files in any order.
 */
export class Spool<Item> {
  #rows: Array<Row<Item>> = [];
  #weight = 0;
  #count = 0;
  readonly #blocks: Block[] = [];
  #file: number | undefined;
  #size = 0;

  constructor(private readonly capacity = 8000) {}

  /** `weight` is how many ordinary items' worth of memory it takes. */
  add(key: number, item: Item, weight = 1): void {
    this.#rows.push([key, this.#count++, item]);
    this.#weight += weight;
    if (this.#weight >= this.capacity) this.#spill();
  }

  /** A block is in memory only while its keys overlap the present one. */
  *sorted(): Generator<Item, void> {
    const waiting = this.#blocks.toSorted((a, b) => b.firstKey - a.firstKey);
    const cursors: Array<Cursor<Item>> = [{rows: this.#rows.sort(compare), next: 0}];
    for (;;) {
      let least: Cursor<Item> | undefined;
      let row: Row<Item> | undefined;
      for (const cursor of cursors) {
        const head = cursor.rows[cursor.next];
        if (head && (!row || compare(head, row) < 0)) [least, row] = [cursor, head];
      }
      const block = waiting.at(-1);
      if (block && (!row || block.firstKey <= row[0])) {
        waiting.pop();
        cursors.push({rows: this.#load(block), next: 0});
      } else if (least && row) {
        if (++least.next === least.rows.length) cursors.splice(cursors.indexOf(least), 1);
        yield row[2];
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
    const rows = this.#rows.sort(compare);
    [this.#rows, this.#weight] = [[], 0];
    const step = Math.ceil(rows.length / BLOCKS_A_SPILL);
    try {
      this.#file ??= openNameless();
      for (let start = 0; start < rows.length; start += step) {
        const bytes = Buffer.from(JSON.stringify(rows.slice(start, start + step)));
        writeFileSync(this.#file, bytes);
        this.#blocks.push({firstKey: rows[start]?.[0] ?? 0, position: this.#size, length: bytes.length});
        this.#size += bytes.length;
      }
    } catch (error) {
      throw new UserError(
        `cannot sort the evidence in ${tmpdir()} (${messageOf(error)}). Set TMPDIR to a folder with room.`,
      );
    }
  }

  #load({position, length}: Block): Array<Row<Item>> {
    const bytes = Buffer.allocUnsafe(length);
    readSync(this.#file ?? -1, bytes, 0, length, position);
    return JSON.parse(bytes.toString()) as Array<Row<Item>>;
  }
}

function compare(a: Row<unknown>, b: Row<unknown>): number {
  return a[0] - b[0] || a[1] - b[1];
}

/** With no name, it is gone however the process ends. */
function openNameless(): number {
  const path = join(tmpdir(), `kubectl-reconcile-${randomUUID()}`);
  const file = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return file;
}
