import {HOLD_MS} from './live-log.js';

/** Keeps output back for a moment. By then, a Secret that was written along with a copy of its value has been seen. */
export class HeldItems<Item> {
  readonly #held: Array<{item: Item; due: number}> = [];

  constructor(private readonly deliver: (item: Item) => void) {}

  add(item: Item): void {
    this.#held.push({item, due: Date.now() + HOLD_MS});
  }

  /** Delivers, in order, the items that are due. */
  release(now: number): void {
    const waiting = this.#held.findIndex(({due}) => due > now);
    for (const {item} of this.#held.splice(0, waiting === -1 ? this.#held.length : waiting)) this.deliver(item);
  }
}
