import {showCount} from '../model/words.js';
import type {ObjectStore} from './object-store.js';
import {convergenceOf} from './standing.js';
import type {Tree} from './tree.js';

const KEPT = 500;
/** A verdict needs only a few examples of a doubt. */
const DOUBTED_KEPT = 20;

/** Bounds the memory of a watch whose targets come and go, by choosing the deleted ones to forget. */
export class GoneTargets {
  #forgotten = 0;
  /** The oldest first. */
  readonly #empty = new Set<Tree>();
  #doubted = 0;

  constructor(private readonly store: ObjectStore) {}

  /** Call after each change to a tree. Gives the tree to forget, if there is one. */
  take(tree: Tree, now: number): Tree | undefined {
    if (tree.trial || tree.members.size > 0) return void this.#empty.delete(tree);
    if (this.#empty.add(tree).size <= KEPT) return undefined;
    const oldest = this.#empty.values().next().value as Tree;
    this.#empty.delete(oldest);
    if (!oldest.target) return oldest;
    if (convergenceOf(this.store, oldest, now).doubt !== undefined && this.#doubted++ < DOUBTED_KEPT) return undefined;
    this.#forgotten++;
    return oldest;
  }

  limits(): Array<{message: string}> {
    const targets = showCount(this.#forgotten, 'target');
    const message = `The list of objects leaves out ${targets} that went before the last ${KEPT}. The counts and findings include them.`;
    return this.#forgotten > 0 ? [{message}] : [];
  }
}
