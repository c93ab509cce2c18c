import {LIMITS} from './limits.js';
import type {NewEntry, Entry, ObjectSeen} from './entry.js';
import {isDeeperThan, prunedTo} from './nesting.js';
import {nameOf, type KubeObject} from './object.js';

/** The entry that holds an object adds one level. */
const OBJECT_LEVELS = LIMITS.nesting - 1;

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
  append(draft: NewEntry, at: number = Date.now()): void {
    if (this.#ended) return;
    if (draft.type === 'object' && isDeeperThan(OBJECT_LEVELS, draft.object)) return this.#appendPruned(draft, at);
    this.#ended = draft.type === 'end';
    const entry = {seq: ++this.#seq, at, ...draft};
    for (const listener of this.#listeners) listener(entry);
  }

  /** Listeners walk objects by recursion, and a custom resource can be deep enough to overflow the stack. */
  #appendPruned(draft: ObjectSeen, at: number): void {
    const message = `${nameOf(draft.object)} is nested more than ${OBJECT_LEVELS} levels deep. Deeper fields were not checked.`;
    this.append({type: 'limit', message, inconclusive: true}, at);
    this.append({...draft, object: prunedTo(OBJECT_LEVELS, draft.object) as KubeObject}, at);
  }
}
