import type {History} from '../../../model/history.js';
import type {Budget} from '../plans/budget.js';
import {CRASHED, CRASHES, type CrashRecovery} from '../trials/crash-recovery.js';
import {specWith, type Change} from '../values/change.js';
import type {Spec} from '../values/spec.js';
import type {ChangeResults} from './change-results.js';
import {halvesOf} from './groups.js';
import type {QuickTrials, Trouble} from './quick-trials.js';

/** Each crash costs a restart, so a group this small is taken apart at once. */
const FEW = 8;

interface CrashSearchDeps {
  crashes: Pick<CrashRecovery, 'beside' | 'alone' | 'wasHang'>;
  quick: Pick<QuickTrials, 'create'>;
  results: Pick<ChangeResults, 'drop'>;
  budget: Pick<Budget, 'hasRoomForFields'>;
  history: Pick<History, 'append'>;
}

/** Traces a crash of the controller to one change. */
export class CrashSearch {
  /** The changes that it has survived on a fresh object. */
  readonly #harmless = new Set<Change>();

  constructor(
    private readonly deps: CrashSearchDeps,
    private readonly base: Spec,
  ) {}

  /**
   * Does some work on the changes. If the controller crashes on it, those that crash it on a fresh object are dropped,
   * and `CRASHED` says to try the rest again. If none does, the work is done by itself, and a second crash is its trouble.
   */
  async during(
    changes: Change[],
    work: () => Promise<Trouble | undefined>,
  ): Promise<Trouble | undefined | typeof CRASHED> {
    const {crashes, quick, budget} = this.deps;
    const outcome = await crashes.beside(work, (spec) => changes.some(({field}) => spec.changed.includes(field)));
    if (outcome !== CRASHED || crashes.wasHang) return outcome;
    return crashes.alone(async (attempt) => {
      const dropAllIn = async (group: Change[]): Promise<boolean> => {
        let found = false;
        for (const part of group.length > FEW ? halvesOf(group) : group.map((change) => [change])) {
          if (part.every((change) => this.#harmless.has(change)) || (found && !budget.hasRoomForFields)) continue;
          if ((await attempt(() => quick.create(specWith(this.base, part, part), true))) !== CRASHED)
            for (const change of part) this.#harmless.add(change);
          else found = (part.length === 1 ? this.#drop(part) : await dropAllIn(part)) || found;
        }
        return found;
      };
      if (await dropAllIn(changes)) return CRASHED;
      const again = await attempt(work);
      if (again !== CRASHED) return again;
      return changes.length === 1 && this.#drop(changes) ? CRASHED : {evidence: '', reason: CRASHES};
    });
  }

  #drop(only: Change[]): true {
    const {results, history} = this.deps;
    for (const change of only) results.drop(change, CRASHES);
    history.append({type: 'crash-cause', spec: specWith(this.base, only, only).toString()});
    return true;
  }
}
