import type {Draft, Entry} from './entry.js';

/** The append-only record of a run. It keeps nothing itself: listeners take each entry as it comes. */
export class History {
  readonly #listeners: Array<(entry: Entry) => void> = [];
  #seq = 0;
  #ended = false;

  get length(): number {
    return this.#seq;
  }

  listen(listener: (entry: Entry) => void): void {
    this.#listeners.push(listener);
  }

  /** `at` is for sources that know when a thing happened. Whatever comes after the `end` entry is dropped. */
  append(draft: Draft, at: number = Date.now()): void {
    if (this.#ended) return;
    this.#ended = draft.type === 'end';
    const entry = {seq: ++this.#seq, at, ...draft};
    for (const listener of this.#listeners) listener(entry);
  }
}
