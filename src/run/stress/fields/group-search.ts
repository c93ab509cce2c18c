import pMap from 'p-map';
import type {History} from '../../../model/history.js';
import type {Copies} from '../copies/copies.js';
import type {Budget} from '../plans/budget.js';
import type {Step} from '../plans/step.js';
import {CRASHED, CRASHES, type CrashRecovery} from '../trials/crash-recovery.js';
import {specWith, type Change} from '../values/change.js';
import type {Spec} from '../values/spec.js';
import type {ChangeResults} from './change-results.js';
import type {GroupReferences} from './group-references.js';
import {halvesOf, split} from './groups.js';
import type {IgnoredFields} from './ignored-fields.js';
import {oneUpdate, type QuickTrials, type Trouble} from './quick-trials.js';

/** Each crash costs a restart, so a group this small is taken apart at once. */
const FEW = 8;

interface GroupSearchDeps {
  references: GroupReferences;
  quick: QuickTrials;
  ignored: IgnoredFields;
  crashes: Pick<CrashRecovery, 'beside' | 'alone'>;
  results: ChangeResults;
  history: Pick<History, 'append'>;
  budget: Pick<Budget, 'hasRoomForFields'>;
  copies: Pick<Copies, 'isSerial'>;
}

/** A group's changes, made or undone. */
interface Direction {
  /** Where every update ends. It has references. */
  to: Spec;
  /** What an update starts from, so that it makes or undoes just these. */
  from: (changes: Change[]) => Spec;
  /** The same update for one change, with none of the group's others. */
  alone: (change: Change) => [from: Spec, to: Spec];
  /** The spec that has all the changes. */
  changed: Spec;
}

/** An update that did not soon end like a fresh object. It is to be run with the whole timeout. */
export interface Suspect {
  steps: Step[];
  symptom?: string;
  /** The same update on the sample itself, which is easier to read but has no references yet. */
  alone?: [from: Spec, to: Spec];
}

/** Tries groups of changes, and splits a group until its trouble is traced to one change. */
export class GroupSearch {
  readonly suspects: Suspect[] = [];
  /** For each change that passed in a group, its own updates: a controller may apply one field only along with another. */
  readonly singles: Step[][] = [];
  /** The groups that fresh objects can be made with, and the spec that has each. */
  readonly usable = new Map<Change[], Spec>();

  constructor(
    private readonly deps: GroupSearchDeps,
    private readonly base: Spec,
  ) {}

  async try(given: Change[]): Promise<void> {
    const {references, ignored, results, budget} = this.deps;
    const group = given.filter((change) => results.isUsable(change));
    if (group.length === 0 || !budget.hasRoomForFields) return;
    const [before, after] = [specWith(this.base, group, []), specWith(this.base, group, group)];
    const trouble = await this.#surviving(group, () => references.make(after, before));
    if (trouble === CRASHED) return this.try(group);
    if (trouble && group.length > 1) return void (await this.#each(split(group, trouble.evidence), (part) => this.try(part)));
    if (trouble) return this.#drop(group, trouble);

    this.usable.set(group, after);
    const unused = ignored.candidatesIn(group, after);
    const specFor = (change: Change, made: Change[]): Spec => specWith(this.base, [change], made);
    const directions: Direction[] = [
      {
        to: after,
        from: (changes) => specWith(this.base, group, group.filter((each) => !changes.includes(each))),
        alone: (change) => [specFor(change, []), specFor(change, [change])],
        changed: after,
      },
      {
        to: before,
        from: (changes) => specWith(this.base, group, changes),
        alone: (change) => [specFor(change, [change]), specFor(change, [])],
        changed: after,
      },
    ];
    await this.#each(directions.slice(0, group[0]?.isOneWay ? 1 : 2), (direction) => this.#update(group, direction));
    await this.#each(unused, (change) => this.deps.crashes.beside(() => ignored.check(change, after)));
    await references.release(after, before);
  }

  /** Tells whether it found a change to blame, or to leave out. */
  async #update(changes: Change[], direction: Direction): Promise<boolean> {
    const {quick, results, budget} = this.deps;
    const {to, changed} = direction;
    const from = direction.from(changes);
    const outcome = await this.#surviving(changes, () => quick.update(from, to, changed));
    if (outcome === CRASHED) {
      const rest = changes.filter((change) => results.isUsable(change));
      if (rest.length > 0) await this.#update(rest, direction);
      return true;
    }
    const [only, ...more] = changes as [Change, ...Change[]];
    if (!outcome) {
      results.noteUpdated(changes);
      if (more.length > 0) this.singles.push(...changes.map((change) => oneUpdate(direction.from([change]), to)));
      return false;
    }
    if (more.length > 0 && budget.hasRoomForFields) {
      const found = await this.#each(split(changes, outcome.evidence), (part) => this.#update(part, direction));
      if (found.includes(true)) return true;
    }
    if (outcome.reason === undefined) {
      results.noteUpdated(changes);
      const alone = more.length === 0 && changed.field === undefined ? direction.alone(only) : undefined;
      this.suspects.push({steps: oneUpdate(from, to), symptom: outcome.symptom, alone});
    } else if (more.length === 0) this.#drop(changes, outcome);
    return true;
  }

  /**
   * Does the work. If the controller crashes on it, the changes that crash it on a fresh object are dropped, and the
   * rest are to be tried again. With none, the work is done again by itself, and a second crash is its trouble.
   */
  async #surviving(
    changes: Change[],
    work: () => Promise<Trouble | undefined>,
  ): Promise<Trouble | undefined | typeof CRASHED> {
    const {crashes} = this.deps;
    const outcome = await crashes.beside(work, (spec) => changes.some(({field}) => spec.changed.includes(field)));
    if (outcome !== CRASHED) return outcome;
    return crashes.alone(async (attempt) => {
      const findIn = async (group: Change[]): Promise<boolean> => {
        let found = false;
        for (const part of group.length > FEW ? halvesOf(group) : group.map((change) => [change])) {
          if (!this.deps.budget.hasRoomForFields && found) break;
          if ((await attempt(() => this.deps.quick.show(specWith(this.base, part, part)))) !== CRASHED) continue;
          if (part.length === 1) this.#drop(part, {evidence: '', reason: CRASHES});
          found = part.length === 1 || (await findIn(part)) || found;
        }
        return found;
      };
      if (await findIn(changes)) return CRASHED;
      const again = await attempt(work);
      return again === CRASHED ? {evidence: '', reason: CRASHES} : again;
    });
  }

  #drop(changes: Change[], {reason = ''}: Trouble): void {
    for (const change of changes) {
      this.deps.results.drop(change, reason);
      if (reason === CRASHES)
        this.deps.history.append({type: 'crash-cause', spec: specWith(this.base, [change], [change]).toString()});
    }
  }

  #each<Item, Result>(items: Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
    return pMap(items, work, {concurrency: this.deps.copies.isSerial ? 1 : Infinity});
  }
}
