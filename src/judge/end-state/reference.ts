import type {KubeObject} from '../../history/object.js';
import {isInactive, knownKind} from '../kinds.js';
import {compare, type Difference} from './compare.js';
import {LearnedMasks} from './masks.js';
import {aliased, normalise, type Normal, type Snapshot} from './normalise.js';

/** What fresh objects with one spec have in common. */
export class Reference {
  readonly masks = new LearnedMasks();
  readonly objects: Normal[];
  /** Objects that one of them has and another lacks. No mask can cover that, so nothing can be judged against them. */
  readonly disagreements: Difference[] = [];
  /** `Kind name` of the objects that all of them have, and the kinds in which some name varies. */
  readonly #fixedNames: Set<string>;
  readonly #randomKinds = new Set<string>();

  constructor(snapshots: Snapshot[]) {
    const names = snapshots.map(({objects, aliases}) =>
      objects.map(({object}) => `${object.kind} ${aliased(object.metadata.name, aliases)}`),
    );
    this.#fixedNames = new Set(names[0]?.filter((name) => names.every((list) => list.includes(name))));
    for (const name of names.flat()) if (!this.#fixedNames.has(name)) this.#randomKinds.add(name.split(' ', 1).join());

    // One that has a duplicate child is wrong, and the others can still be compared with.
    const [first = [], ...others] = snapshots
      .map((snapshot) => this.normalise(snapshot))
      .sort((a, b) => a.length - b.length);
    this.objects = first;
    for (const other of others) {
      for (const difference of compare(first, other, ({key}, mismatch) => this.masks.covers(key, mismatch))) {
        if (difference.type === 'value') this.masks.learn(difference.objectKey, difference);
        else if (difference.type !== 'duplicate' && !isInactive(difference.subject.source))
          this.disagreements.push(difference);
      }
    }
  }

  normalise(snapshot: Snapshot): Normal[] {
    return normalise(snapshot, (object, name) => this.#isGenerated(object, name));
  }

  #isGenerated(object: KubeObject, name: string): boolean {
    const {kind, metadata} = object;
    // A StatefulSet's Pods carry a generateName, but their names are fixed.
    const fixed = this.#fixedNames.has(`${kind} ${name}`);
    const suffixed = metadata.generateName !== undefined && /[a-z\d]{5}$/.test(metadata.name);
    return knownKind(object).hashedName ?? (!fixed && (suffixed || this.#randomKinds.has(kind)));
  }
}
