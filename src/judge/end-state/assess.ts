import {classOfPath, isContent} from '../../model/diff.js';
import {groupOf, type KubeObject} from '../../model/object.js';
import type {Expectation} from '../../model/trial.js';
import {isInactive} from '../kinds.js';
import {isPending} from '../status.js';
import type {Tree} from '../tree.js';
import type {ObjectStore} from '../object-store.js';
import {isOwnedByController} from '../writer.js';
import {isMadeByKubernetes, testsKubernetes} from '../under-test.js';
import type {Assessment} from './assessment.js';
import {compare, type Difference} from './compare.js';
import {countersOf, isCounted} from './counters.js';
import {assessDeletion, awaitingCollection, findUncollected} from './deletion.js';
import {excuseFor, LEARNED, type Excuse} from './excuse.js';
import {LateLabels} from './late-labels.js';
import type {LearnedMasks} from './masks.js';
import type {Mismatch} from './mismatch.js';
import type {NormalisedObject, Snapshot} from './normalise.js';
import {Reference} from './reference.js';
import {findStuckRollback} from './stuck-rollback.js';
import {isInStatus, Ownership} from './topmost.js';
import {isUnder, parsePath} from '../../model/path.js';

export type {Assessment};

type Comparison = Pick<Assessment, 'differences' | 'masks' | 'residue'>;

/**
 * Stores snapshots and compares trees with them. The trial runner uses it too, so both agree on when a trial has
 * passed.
 */
export class Assessor {
  readonly #snapshots = new Map<number, Snapshot>();
  /** The snapshots of fresh objects for which the controller had nothing to do. */
  readonly #silent = new Set<number>();
  readonly #references = new Map<string, Reference>();
  /** The differences that the controller carries from one object to the next. Any later comparison may show them. */
  readonly #carried = new Set<string>();
  readonly #lateLabels = new LateLabels();

  constructor(private readonly store: ObjectStore) {}

  keep(id: number, tree: Tree): void {
    const snapshot = snapshotOf(tree, this.store);
    this.#snapshots.set(id, snapshot);
    this.#lateLabels.learn(tree, snapshot);
    if (tree.outputAt === undefined) this.#silent.add(id);
  }

  noteCarried(expected: Expectation, {differences}: Assessment): void {
    if (expected.state !== 'fresh' || !expected.ofNewProcess) return;
    for (const {objectKey, pattern} of differences) this.#carried.add(`${objectKey} ${pattern}`);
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
    const mayBeSilent =
      expected.state === 'healthy' ? expected.noOutput : expected.references.some((id) => this.#silent.has(id));
    const unfinished = this.#unfinished(tree, mayBeSilent ?? false);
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
      reference.normalise(snapshotOf(tree, this.store)),
      [reference.masks],
      counters,
      this.#retainedIn(tree),
    );
    if (!expected.ofNewProcess) comparison.differences = this.#notCarried(comparison.differences);
    for (const {objectKey, pattern, partly} of reference.masks.list()) {
      comparison.masks.push({object: objectKey, path: pattern, reason: partly ? `a part of it ${LEARNED}` : LEARNED});
    }
    // An address or a random name can be recognised only because it differs between two fresh objects.
    if (expected.references.length < 2 && comparison.differences.length > 0) {
      const skipReason = unfinished
        ? undefined
        : 'only one fresh object with its spec became healthy, and two are needed';
      return {...comparison, holds: false, unfinished, differences: [], skipReason, unmet: skipReason !== undefined};
    }
    const {drift} = expected;
    if (drift) {
      // A status may well record that a repair was made.
      comparison.differences = comparison.differences.filter(({subject}) => subject.role === 'child');
      const edited = drift.path === undefined ? undefined : parsePath(drift.path);
      const unrepaired = comparison.differences.filter(({objectKey, type, segments}) => {
        const isEdited =
          edited !== undefined && segments.length > 0 && (isUnder(segments, edited) || isUnder(edited, segments));
        return (
          objectKey === drift.child &&
          (type === 'missing' || isEdited || isContent(segments[0] === undefined ? undefined : classOfPath(segments)))
        );
      });
      if (unrepaired.length > 0) return {...comparison, holds: false, differences: [], unrepaired};
    }
    const holds = !unfinished && comparison.differences.length === 0;
    const stuckRollback = holds ? undefined : findStuckRollback(tree, comparison.differences);
    if (stuckRollback) return {...comparison, holds, differences: [], stuckRollback};
    const skipReason = holds ? undefined : this.#stuckElsewhere(tree, comparison);
    return {holds, unfinished, ...comparison, skipReason, unmet: skipReason !== undefined};
  }

  /** What the controller does differently for one spec than for another. */
  effects(from: number[], to: number[]): Difference[] {
    const [one, other] = [this.reference(from), this.reference(to)];
    const {differences} = this.#compare(one.objects, other.objects, [one.masks, other.masks], [], []);
    // The controller's output may be a part of the target itself, such as its data.
    return this.#notCarried(differences).filter(
      (each) =>
        each.subject.role === 'child' || isInStatus(each) || isOwnedByController(each.subject.source, each.segments),
    );
  }

  #notCarried(differences: Difference[]): Difference[] {
    return differences.filter(({objectKey, pattern}) => !this.#carried.has(`${objectKey} ${pattern}`));
  }

  #retainedIn(tree: Tree): string[] {
    return [...(this.store.settings.intent?.retained ?? []), ...tree.learned.retainedKinds];
  }

  #recall(ids: number[]): Snapshot[] {
    return ids.flatMap((id) => this.#snapshots.get(id) ?? []);
  }

  /** Why a failure is not the operator's: it wrote all that it should, and a built-in controller is stuck. */
  #stuckElsewhere(tree: Tree, {differences}: Comparison): string | undefined {
    const isFollowing = (each: Difference): boolean =>
      isInStatus(each) || (each.type !== 'value' && isMadeByKubernetes(each.subject.source));
    if (testsKubernetes(this.store, tree) || !differences.every(isFollowing)) return undefined;
    const stuck = tree.children().find((child) => {
      const status = this.store.statusOf(child);
      const isWorkload = groupOf(child.object) === 'apps' && !isInactive(child.object);
      return isWorkload && isPending(status) && status.state !== 'terminating';
    });
    return (
      stuck &&
      `the controller's ${stuck.object.kind} was as it should be, but Kubernetes had not finished with it (${this.store.statusOf(stuck).message})`
    );
  }

  #unfinished(tree: Tree, mayBeSilent: boolean): Assessment['unfinished'] {
    const {target} = tree;
    if (target && tree.outputAt === undefined && !mayBeSilent) {
      return {member: target, status: {state: 'silent', message: 'nothing has reacted to it'}};
    }
    const others = [...tree.members.values()].filter((member) => member !== target && !isInactive(member.object));
    return [...(target ? [target] : []), ...others]
      .map((member) => ({member, status: this.store.statusOf(member)}))
      .find(({status}) => isPending(status));
  }

  #compare(
    expected: NormalisedObject[],
    actual: NormalisedObject[],
    masks: LearnedMasks[],
    counters: string[],
    retained: string[],
  ): Comparison {
    const {store} = this;
    const ownership = new Ownership([...expected, ...actual]);
    const isRetained = (object: KubeObject): boolean =>
      [object, ...ownership.above(object)].some(({kind}) => retained.includes(kind));
    const excuseOf = (subject: NormalisedObject, mismatch: Mismatch): Excuse | undefined =>
      excuseFor(store, masks, subject, mismatch) ?? this.#lateLabels.excuseFor(subject, mismatch);
    const result: Comparison = {differences: [], masks: [], residue: []};
    for (const difference of compare(expected, actual, (...found) => excuseOf(...found) !== undefined)) {
      const {type, subject, objectKey, pattern} = difference;
      const excuse = type === 'value' ? excuseOf(subject, difference) : undefined;
      const kept = (type === 'extra' || type === 'duplicate') && isRetained(subject.source);
      if (excuse?.as === 'mask') {
        if (excuse.reason !== LEARNED) result.masks.push({object: objectKey, path: pattern, reason: excuse.reason});
      } else if (excuse ?? isCounted(difference, counters)) result.residue.push(`${objectKey}: ${pattern}`);
      else if (type === 'inactive' || kept) result.residue.push(`${objectKey}: ${kept ? 'retained' : 'inactive'}`);
      else result.differences.push(difference);
    }
    return {...result, differences: ownership.topmostFirst(result.differences)};
  }
}

function snapshotOf(tree: Tree, {schemas}: ObjectStore): Snapshot {
  const objects = [...tree.members.values()].map(({object, role, seq}) => ({object, role, seq}));
  return {aliases: tree.trial?.aliases ?? {}, objects, schemas};
}
