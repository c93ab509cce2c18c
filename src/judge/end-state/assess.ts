import {classOfPath, isContent} from '../../history/diff.js';
import type {Expectation} from '../../history/trial.js';
import {isInactive} from '../kinds.js';
import type {Mask} from '../report.js';
import {isPending, type Status} from '../status.js';
import type {Member, Tree} from '../tree.js';
import type {World} from '../world.js';
import {compare, type Difference} from './compare.js';
import {countersOf, isCounted} from './counters.js';
import {assessDeletion, awaitingCollection, findUncollected} from './deletion.js';
import {excuseFor, LEARNED} from './excuse.js';
import type {LearnedMasks} from './masks.js';
import type {Normal, Snapshot} from './normalise.js';
import {Reference} from './reference.js';

/** How a trial's objects stand against what is expected of them. */
export interface Assessment {
  holds: boolean;
  /** An object whose status says that work remains. */
  unfinished?: {member: Member; status: Status};
  /** The likeliest cause first. */
  differences: Difference[];
  masks: Mask[];
  residue: string[];
  /** After a drift, the differences in that child. They then stand for all the rest. */
  unrepaired?: Difference[];
  /** After a deletion, what should have gone. */
  leftovers?: Member[];
  /** Why the trial shows nothing about the controller. */
  moot?: string;
  /** Why the expectation can't be judged. */
  doubt?: string;
}

type Comparison = Pick<Assessment, 'differences' | 'masks' | 'residue'>;

/** Keeps the snapshots, and compares with them. The trial runner asks it too, so that it waits for what the judge wants. */
export class Assessor {
  readonly #snapshots = new Map<number, Snapshot>();
  readonly #references = new Map<string, Reference>();

  constructor(private readonly world: World) {}

  keep(id: number, tree: Tree): void {
    this.#snapshots.set(id, snapshotOf(tree));
  }

  reference(ids: number[]): Reference {
    const reference = this.#references.get(ids.join()) ?? new Reference(this.#recall(ids));
    this.#references.set(ids.join(), reference);
    return reference;
  }

  assess(tree: Tree, expected: Expectation): Assessment {
    if (!tree.target) {
      const doubt = "The watch never showed a trial's own object. Run it again.";
      return {holds: false, differences: [], masks: [], residue: [], doubt};
    }
    if (expected.state === 'gone') return assessDeletion(tree, expected, this.#retainedIn(tree));
    const uncollected = findUncollected(tree);
    if (uncollected) return awaitingCollection(uncollected);
    const unfinished = this.#unfinished(tree);
    if (expected.state === 'healthy') return {holds: !unfinished, unfinished, differences: [], masks: [], residue: []};
    const reference = this.reference(expected.references);
    const [odd] = reference.disagreements;
    if (odd) {
      const doubt = `Fresh objects with the same spec don't end up with the same ${odd.object.kind} objects, so there is nothing to compare with. If the controller is slow, raise --quiet-period.`;
      return {holds: false, unfinished, differences: [], masks: [], residue: [], doubt};
    }
    const counters = expected.walks.flatMap((ids) =>
      countersOf(this.#recall(ids).map((state) => reference.normalise(state))),
    );
    const comparison = this.#compare(
      reference.objects,
      reference.normalise(snapshotOf(tree)),
      [reference.masks],
      counters,
      this.#retainedIn(tree),
    );
    for (const {objectKey, pattern, partly} of reference.masks.list()) {
      comparison.masks.push({object: objectKey, path: pattern, reason: partly ? `a part of it ${LEARNED}` : LEARNED});
    }
    const {drift} = expected;
    if (drift) {
      // A status may well record that a repair was made.
      comparison.differences = comparison.differences.filter(({subject}) => subject.role === 'child');
      const unrepaired = comparison.differences.filter(({objectKey, type, segments}) => {
        return (
          objectKey === drift.child &&
          (type === 'missing' || isContent(segments[0] === undefined ? undefined : classOfPath(segments)))
        );
      });
      if (unrepaired.length > 0) return {...comparison, holds: false, differences: [], unrepaired};
    }
    return {holds: !unfinished && comparison.differences.length === 0, unfinished, ...comparison};
  }

  /** What the controller does differently for one spec than for another. */
  effects(from: number[], to: number[]): Difference[] {
    const [one, other] = [this.reference(from), this.reference(to)];
    const {differences} = this.#compare(one.objects, other.objects, [one.masks, other.masks], [], []);
    return differences.filter(({subject, segments}) => subject.role === 'child' || segments[0] === 'status');
  }

  #retainedIn(tree: Tree): string[] {
    return [...(this.world.settings.intent?.retained ?? []), ...tree.retained];
  }

  #recall(ids: number[]): Snapshot[] {
    return ids.flatMap((id) => this.#snapshots.get(id) ?? []);
  }

  #unfinished(tree: Tree): Assessment['unfinished'] {
    const {target} = tree;
    if (target && tree.outputAt === undefined) {
      return {member: target, status: {state: 'silent', message: 'nothing has reacted to it'}};
    }
    const others = [...tree.members.values()].filter((member) => member !== target && !isInactive(member.object));
    return [...(target ? [target] : []), ...others]
      .map((member) => ({member, status: this.world.statusOf(member)}))
      .find(({status}) => isPending(status));
  }

  #compare(
    expected: Normal[],
    actual: Normal[],
    masks: LearnedMasks[],
    counters: string[],
    retained: string[],
  ): Comparison {
    const {world} = this;
    const result: Comparison = {differences: [], masks: [], residue: []};
    for (const difference of compare(expected, actual, (...found) => excuseFor(world, masks, ...found) !== undefined)) {
      const {type, subject, objectKey, pattern} = difference;
      const excuse = type === 'value' ? excuseFor(world, masks, subject, difference) : undefined;
      const kept = (type === 'extra' || type === 'duplicate') && retained.includes(subject.source.kind);
      if (excuse?.as === 'mask') {
        if (excuse.reason !== LEARNED) result.masks.push({object: objectKey, path: pattern, reason: excuse.reason});
      } else if (excuse ?? isCounted(difference, counters)) result.residue.push(`${objectKey}: ${pattern}`);
      else if (type === 'inactive' || kept) result.residue.push(`${objectKey}: ${kept ? 'retained' : 'inactive'}`);
      else result.differences.push(difference);
    }
    result.differences.sort((a, b) => distanceFromCause(a, actual) - distanceFromCause(b, actual));
    return result;
  }
}

function snapshotOf(tree: Tree): Snapshot {
  const objects = [...tree.members.values()].map(({object, role, seq}) => ({object, role, seq}));
  return {aliases: tree.trial?.aliases ?? {}, objects};
}

/** A direct child's content explains a grandchild's, and both explain a status. */
function distanceFromCause({type, subject, segments}: Difference, objects: Normal[]): number {
  const owners = subject.source.metadata.ownerReferences ?? [];
  const grandchild = objects.some(
    ({role, source}) => role === 'child' && owners.some(({kind}) => kind === source.kind),
  );
  const content = type !== 'value' || isContent(classOfPath(segments));
  return (content ? 0 : 2) + (grandchild ? 1 : 0);
}
