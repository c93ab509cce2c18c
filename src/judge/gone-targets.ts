import {showCount} from '../model/words.js';
import type {FailedReconciles} from './failed-reconciles.js';
import type {ObjectStore} from './object-store.js';
import {convergenceOf} from './standing.js';
import type {Tree} from './tree.js';

const KEPT = 500;
/** So many more are kept, of those in doubt and of those whose reconciles failed. The report needs only examples. */
const EXAMPLES_KEPT = 100;

/** Bounds the memory of a watch whose targets come and go, by choosing the deleted ones to forget. */
export class GoneTargets {
  #forgotten = 0;
  /** The oldest first. */
  readonly #empty = new Set<Tree>();
  #doubted = 0;
  #failed = 0;

  constructor(
    private readonly store: ObjectStore,
    private readonly failures: Pick<FailedReconciles, 'lists'>,
  ) {}

  /** Call after each change to a tree. Gives the tree to forget, if there is one. */
  take(tree: Tree, now: number): Tree | undefined {
    if (tree.trial || tree.members.size > 0) return void this.#empty.delete(tree);
    if (this.#empty.add(tree).size <= KEPT) return undefined;
    const oldest = this.#empty.values().next().value as Tree;
    this.#empty.delete(oldest);
    if (!oldest.target) return oldest;
    if (convergenceOf(this.store, oldest, now).doubt !== undefined && this.#doubted++ < EXAMPLES_KEPT) return undefined;
    if (this.failures.lists(oldest.target.object.metadata.name) && this.#failed++ < EXAMPLES_KEPT) return undefined;
    this.#forgotten++;
    return oldest;
  }

  limits(): Array<{message: string}> {
    const targets = showCount(this.#forgotten, 'target');
    const message = `The list of objects leaves out ${targets} that went before the last ${KEPT}. The counts and findings include them.`;
    return this.#forgotten > 0 ? [{message}] : [];
  }
}
