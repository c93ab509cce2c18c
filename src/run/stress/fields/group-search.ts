import pMap from 'p-map';
import type {Copies} from '../copies/copies.js';
import type {Budget} from '../plans/budget.js';
import type {Step} from '../plans/step.js';
import {CRASHED, type CrashRecovery} from '../trials/crash-recovery.js';
import {specWith, type Change} from '../values/change.js';
import type {Spec} from '../values/spec.js';
import type {ChangeResults} from './change-results.js';
import type {CrashSearch} from './crash-search.js';
import type {GroupReferences} from './group-references.js';
import {split} from './groups.js';
import type {IgnoredFields} from './ignored-fields.js';
import {NOT_WANTED, oneUpdate, type QuickTrials, type Trouble} from './quick-trials.js';

interface GroupSearchDeps {
  references: GroupReferences;
  quick: Pick<QuickTrials, 'update'>;
  ignored: IgnoredFields;
  crashes: Pick<CrashRecovery, 'beside'>;
  crashSearch: CrashSearch;
  results: ChangeResults;
  budget: Pick<Budget, 'hasRoomForFields' | 'hasRoomForFieldDepth'>;
  copies: Pick<Copies, 'isSerial'>;
}

/** A group's changes, to be made or to be undone. */
interface Direction {
  group: Change[];
  isUndoing: boolean;
  /** Where every update ends. It has references. */
  to: Spec;
}

interface Miss extends Trouble {
  changes: Change[];
}

/** An update that did not soon end like a fresh object. It is to be run with the whole timeout. */
export interface Suspect {
  from: Spec;
  to: Spec;
  symptom?: string;
  /** The fields that differed. */
  where?: string;
  /** The same update without the rest of its group. It is easier to read, but has no references yet. */
  alone?: [from: Spec, to: Spec];
}

/** Updates objects with groups of changes, and splits a group until its trouble is traced to one change. */
export class GroupSearch {
  readonly suspects: Suspect[] = [];
  /** For each change that passed in a group, its own updates: a controller may apply one field only along with another. */
  readonly singles: Step[][] = [];
  /** The groups that fresh objects can be made with, and the spec that has each. */
  readonly usable = new Map<Change[], Spec>();
  #tracings: Array<() => Promise<void>> = [];

  constructor(
    private readonly deps: GroupSearchDeps,
    private readonly base: Spec,
  ) {}

  /** Makes and undoes the changes. Call `trace` afterwards.  */
  async try(given: Change[]): Promise<void> {
    const {references, ignored, crashes, crashSearch, results, budget} = this.deps;
    const group = given.filter((change) => results.isUsable(change));
    const [first, ...more] = group;
    if (!first || !(first.isFurther ? budget.hasRoomForFieldDepth : budget.hasRoomForFields)) return;
    const [before, changed] = [specWith(this.base, group, []), specWith(this.base, group, group)];
    const trouble = await crashSearch.during(group, () => references.make(changed, before));
    if (trouble) await references.release(changed, before);
    if (trouble === CRASHED) return this.try(group);
    if (trouble && more.length === 0) return results.drop(first, trouble.reason);
    if (trouble) return void (await this.#each(split(group, trouble.evidence), (part) => this.try(part)));

    this.usable.set(group, changed);
    const unused = ignored.candidatesIn(group, changed);
    const misses: Array<[Miss, Direction]> = [];
    const update = async (direction: Direction): Promise<void> => {
      const miss = await this.#attempt(group, direction, () => budget.hasRoomForFields);
      if (miss && miss.reason !== NOT_WANTED.reason) misses.push([miss, direction]);
    };
    const jobs: Array<() => Promise<unknown>> = [
      () => update({group, isUndoing: false, to: changed}),
      async () => first.isOneWay ?? (await update({group, isUndoing: true, to: before})),
      ...unused.map((change) => () => crashes.beside(() => ignored.check(change, changed))),
    ];
    await this.#each(jobs, (job) => job());
    const finish = async (): Promise<void> => {
      await this.#each(misses, ([miss, direction]) => this.#trace(miss, direction));
      // A suspect's references stay under observation, since the controller may not be done with them either.
      await references.release(...[changed, before].filter((spec) => !this.suspects.some(({to}) => to === spec)));
    };
    if (misses.length > 0) this.#tracings.push(finish);
    else await finish();
  }

  /** Traces the trouble that the groups have met. It waits until each has been tried, since it can take all the time left. */
  async trace(): Promise<void> {
    await this.#each(this.#tracings.splice(0), (finish) => finish());
  }

  /** Changes that crash the controller are dropped on the way. */
  async #attempt(given: Change[], direction: Direction, isWanted: () => boolean): Promise<Miss | undefined> {
    const {quick, crashSearch, results} = this.deps;
    const changes = given.filter((change) => results.isUsable(change));
    if (changes.length === 0) return undefined;
    const trouble = await crashSearch.during(changes, () =>
      quick.update(this.#startFor(changes, direction), direction.to, isWanted),
    );
    if (trouble === CRASHED) return this.#attempt(changes, direction, isWanted);
    if (trouble) return {changes, ...trouble};
    results.noteUpdated(changes);
    if (changes.length > 1)
      this.singles.push(...changes.map((change) => oneUpdate(this.#startFor([change], direction), direction.to)));
    return undefined;
  }

  async #trace({changes, evidence, reason, symptom, where}: Miss, direction: Direction): Promise<void> {
    const {results, budget} = this.deps;
    const [only] = changes.length === 1 ? changes : [];
    const hasRoom = (): boolean => budget.hasRoomForFieldDepth;
    if (!only && hasRoom()) {
      const parts = await this.#each(split(changes, evidence), (part) => this.#attempt(part, direction, hasRoom));
      const misses = parts.filter((miss): miss is Miss => miss !== undefined && miss.reason !== NOT_WANTED.reason);
      const isCut = parts.some((miss) => miss?.reason === NOT_WANTED.reason);
      // What differs whichever fields change is no one field's doing. It may be chance, which a full trial rules out.
      const isGeneral =
        misses.length === parts.length && symptom !== undefined && misses.every((miss) => miss.where === where);
      if (!isGeneral) await this.#each(misses, (miss) => this.#trace(miss, direction));
      if (misses.length > 0 && !isGeneral && !isCut) return;
    }
    if (symptom === undefined) return only && results.drop(only, reason);
    results.noteUpdated(changes);
    const [without, within] = [specWith(this.base, changes, []), specWith(this.base, changes, changes)];
    const alone: Suspect['alone'] = direction.isUndoing ? [within, without] : [without, within];
    const from = this.#startFor(changes, direction);
    this.suspects.push({
      from,
      to: direction.to,
      symptom,
      where,
      alone: only && direction.group.length > 1 ? alone : undefined,
    });
  }

  /** The spec from which an update makes or undoes just these changes. */
  #startFor(changes: Change[], {group, isUndoing}: Direction): Spec {
    return specWith(this.base, group, isUndoing ? changes : group.filter((each) => !changes.includes(each)));
  }

  #each<Item, Result>(items: Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
    return pMap(items, work, {concurrency: this.deps.copies.isSerial ? 1 : Infinity});
  }
}
