import type {History} from '../../../model/history.js';
import {CRASHED, CRASHES, type CrashRecovery} from '../trials/crash-recovery.js';
import {specWith, type Change} from '../values/change.js';
import type {Spec} from '../values/spec.js';
import type {ChangeResults} from './change-results.js';
import {halvesOf} from './groups.js';
import type {QuickTrials, Trouble} from './quick-trials.js';

/** Each crash costs a restart, so a group this small is taken apart at once. */
const FEW = 8;

interface CrashSearchDeps {
  crashes: Pick<CrashRecovery, 'beside' | 'alone'>;
  quick: Pick<QuickTrials, 'create'>;
  results: Pick<ChangeResults, 'drop'>;
  history: Pick<History, 'append'>;
}

/** Traces a crash of the controller to one change. */
export class CrashSearch {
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
    const {crashes, quick} = this.deps;
    const outcome = await crashes.beside(work, (spec) => changes.some(({field}) => spec.changed.includes(field)));
    if (outcome !== CRASHED) return outcome;
    return crashes.alone(async (attempt) => {
      const dropFirstIn = async (group: Change[]): Promise<boolean> => {
        for (const part of group.length > FEW ? halvesOf(group) : group.map((change) => [change])) {
          if ((await attempt(() => quick.create(specWith(this.base, part, part), true))) !== CRASHED) continue;
          if (part.length === 1 ? this.#drop(part) : await dropFirstIn(part)) return true;
        }
        return false;
      };
      if (await dropFirstIn(changes)) return CRASHED;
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
