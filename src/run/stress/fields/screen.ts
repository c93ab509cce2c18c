import pMap from 'p-map';
import type {Copies} from '../copies/copies.js';
import type {Budget} from '../plans/budget.js';
import {CRASHED} from '../trials/crash-recovery.js';
import {specWith, type Change} from '../values/change.js';
import type {Spec} from '../values/spec.js';
import type {ChangeResults} from './change-results.js';
import type {CrashSearch} from './crash-search.js';
import {groupsOf, split} from './groups.js';
import type {QuickTrials} from './quick-trials.js';

export interface ScreenDeps {
  quick: Pick<QuickTrials, 'create'>;
  crashSearch: CrashSearch;
  results: ChangeResults;
  budget: Pick<Budget, 'hasRoomForScreening'>;
  copies: Pick<Copies, 'isSerial'>;
}

/** Few, so that a crash ends little work, and the one that came last is likely to be its cause. */
const GROUPS_AT_ONCE = 4;

/**
 * Drops the changes that the server refuses, or with which a fresh object doesn't become healthy. It takes one object
 * for each group, where an update takes up to six. Gives the changes that are fit to be put in large groups.
 */
export async function screen(deps: ScreenDeps, base: Spec, changes: Change[]): Promise<Change[]> {
  const {quick, crashSearch, results, budget, copies} = deps;
  const concurrency = copies.isSerial ? 1 : GROUPS_AT_ONCE;
  const needsScreening = ({isAlone, isFurther, isDoubtful}: Change): boolean =>
    !isAlone && (!isFurther || isDoubtful === true);
  const waiting = new Set(changes.filter(needsScreening));
  const passed = new Set(changes.filter((change) => !waiting.has(change)));

  const tryGroup = async (given: Change[]): Promise<void> => {
    const group = given.filter((change) => results.isUsable(change));
    const [only, ...more] = group;
    if (!only || !budget.hasRoomForScreening) return;
    const trouble = await crashSearch.during(group, () => quick.create(specWith(base, group, group)));
    if (trouble === CRASHED) await tryGroup(group);
    else if (!trouble) for (const change of group) passed.add(change);
    else if (more.length === 0) results.drop(only, trouble.reason);
    else await pMap(split(group, trouble.evidence), tryGroup, {concurrency});
  };
  while (waiting.size > 0) {
    // A need that can't be used would spoil the group of every change that has it.
    const ready = [...waiting].filter(({needs}) => !needs.some((need) => need.isDoubtful && waiting.has(need)));
    await pMap(
      groupsOf(ready, ({isDoubtful}) => isDoubtful),
      tryGroup,
      {concurrency},
    );
    for (const change of ready) waiting.delete(change);
  }
  const isFit = (change: Change): boolean => passed.has(change) || !change.isDoubtful;
  return changes.filter((change) => results.isUsable(change) && [change, ...change.needs].every(isFit));
}
