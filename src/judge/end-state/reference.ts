import type {KubeObject} from '../../model/object.js';
import {isInactive, knownKind} from '../kinds.js';
import {compare, type Difference} from './compare.js';
import {LearnedMasks} from './masks.js';
import {aliased, normalise, type NormalisedObject, type Snapshot} from './normalise.js';

/** What fresh objects with one spec have in common. */
export class Reference {
  readonly masks = new LearnedMasks();
  readonly objects: NormalisedObject[];
  /** Objects that only some of the fresh objects have. No mask can cover that, so this reference can't be used. */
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

    // The smallest comes first: a fresh object with a duplicate child is wrong, but the others are still usable.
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

  normalise(snapshot: Snapshot): NormalisedObject[] {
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
