import {classOfPath, isContent} from '../../model/diff.js';
import type {KubeObject} from '../../model/object.js';
import {isMadeByKubernetes} from '../under-test.js';
import type {Difference} from './compare.js';
import type {NormalisedObject} from './normalise.js';

/** Who owns whom, among the objects of a trial and of the reference that it is compared with. */
export class Ownership {
  readonly #children: Map<string | undefined, KubeObject>;

  constructor(objects: Array<Pick<NormalisedObject, 'role' | 'source'>>) {
    const children = objects.filter(({role}) => role === 'child');
    this.#children = new Map(children.map(({source}) => [source.metadata.uid, source]));
  }

  /** The children above an object, nearest first. */
  above(object: KubeObject): KubeObject[] {
    const owners: KubeObject[] = [];
    for (let owner = this.#ownerOf(object); owner && !owners.includes(owner); owner = this.#ownerOf(owner))
      owners.push(owner);
    return owners;
  }

  /** The likeliest cause first: a child explains what it owns, and children explain the target's metadata and any status. */
  topmostFirst(differences: Difference[]): Difference[] {
    const ranks = new Map(differences.map((difference) => [difference, this.#rankOf(difference)]));
    return differences.toSorted((one, other) => {
      const [a = [], b = []] = [ranks.get(one), ranks.get(other)];
      return a.map((rank, index) => rank - (b[index] ?? 0)).find((gap) => gap !== 0) ?? 0;
    });
  }

  #ownerOf({metadata: {ownerReferences = []}}: KubeObject): KubeObject | undefined {
    return ownerReferences.map(({uid}) => this.#children.get(uid)).find((owner) => owner !== undefined);
  }

  #rankOf(difference: Difference): number[] {
    const {type, subject, segments} = difference;
    const isMetadata = type === 'value' && !isContent(classOfPath(segments));
    const isChild = subject.role === 'child';
    // A Service's Endpoints has no owner, but follows from the Service.
    const depth = isChild ? 1 + this.above(subject.source).length + Number(isMadeByKubernetes(subject.source)) : 0;
    return [
      Number(isInStatus(difference)),
      Number(isMetadata && !isChild),
      depth,
      Number(isMetadata),
      Number(type !== 'duplicate'),
    ];
  }
}

export function isInStatus({segments}: Difference): boolean {
  return segments[0] === 'status';
}
