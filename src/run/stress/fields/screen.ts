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
  budget: Pick<Budget, 'hasRoomForFields' | 'hasRoomForFieldDepth'>;
  copies: Pick<Copies, 'isSerial'>;
}

/** Few, so that a crash ends little work, and the one that came last is likely to be its cause. */
const GROUPS_AT_ONCE = 4;
/** A group of doubtful changes is likely to be split, which takes longer the larger it is. */
const MOST_DOUBTFUL = 8;

/**
 * Drops the changes that the server refuses, or with which a fresh object doesn't become healthy. It takes one object
 * for each group, where an update takes up to six. Gives the specs of the groups that were usable.
 */
export async function screen(deps: ScreenDeps, base: Spec, changes: Change[]): Promise<Spec[]> {
  const usable: Spec[] = [];
  const {quick, crashSearch, results, budget, copies} = deps;
  const concurrency = copies.isSerial ? 1 : GROUPS_AT_ONCE;
  const needsScreening = ({isAlone, isFurther, isDoubtful}: Change): boolean =>
    !isAlone && (!isFurther || isDoubtful === true);
  const waiting = new Set(changes.filter(needsScreening));

  const tryGroup = async (given: Change[]): Promise<void> => {
    const group = given.filter((change) => results.isUsable(change));
    const [only, ...more] = group;
    if (!only || !(only.isFurther ? budget.hasRoomForFieldDepth : budget.hasRoomForFields)) return;
    const spec = specWith(base, group, group);
    results.noteGiven(group);
    const trouble = await crashSearch.during(group, () => quick.create(spec));
    if (trouble === CRASHED) await tryGroup(group);
    else if (!trouble) {
      results.noteCreated(group);
      usable.push(spec);
    } else if (more.length === 0) results.drop(only, trouble.reason);
    else await pMap(split(group, trouble.evidence), tryGroup, {concurrency});
  };
  while (waiting.size > 0) {
    // A need that can't be used would spoil the group of every change that has it.
    const ready = [...waiting].filter(({needs}) => !needs.some((need) => need.isDoubtful && waiting.has(need)));
    await pMap(groupsOf(ready, MOST_DOUBTFUL), tryGroup, {concurrency});
    for (const change of ready) waiting.delete(change);
  }
  return usable;
}
