import {uidOf} from '../../model/object.js';
import type {Tree} from '../tree.js';
import type {Excuse} from './excuse.js';
import type {Mismatch} from './mismatch.js';
import type {NormalisedObject, Snapshot} from './normalise.js';

/**
 * The labels that a running Pod of a fresh object gained after it had settled, with no input. Whether another Pod has
 * one yet is a matter of time. Its value is still compared.
 */
export class LateLabels {
  readonly #keys = new Set<string>();
  readonly #last = new WeakMap<Tree, Snapshot>();

  learn(tree: Tree, snapshot: Snapshot): void {
    if (tree.trial?.purpose !== 'reference') return;
    const earlier = new Map(this.#last.get(tree)?.objects.map(({object}) => [uidOf(object), object]));
    this.#last.set(tree, snapshot);
    for (const {object} of snapshot.objects) {
      const before = object.kind === 'Pod' ? earlier.get(uidOf(object)) : undefined;
      for (const key of Object.keys((before && object.metadata.labels) ?? {}))
        if (before?.metadata.labels?.[key] === undefined) this.#keys.add(key);
    }
  }

  excuseFor({source}: NormalisedObject, {segments, expected, actual}: Mismatch): Excuse | undefined {
    const isLate = source.kind === 'Pod' && segments[1] === 'labels' && this.#keys.has(String(segments[2]));
    return isLate && (expected === undefined || actual === undefined)
      ? {as: 'mask', reason: 'given to running Pods later'}
      : undefined;
  }
}
