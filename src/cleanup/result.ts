import {refOf, type ObjectRef} from '../model/object.js';
import {showCount, showList, showRef} from '../model/words.js';
import {foldByCause} from '../model/fold-by-cause.js';
import type {Item} from './inventory.js';
import type {Liveness} from './liveness.js';
import {isInScratch} from './remove-runs.js';
import {itemsOf, type Run, type FoundRuns} from './find-runs.js';

export interface Removal {
  /** `found` means that it would be removed. */
  outcome: 'found' | 'removed' | 'kept' | 'failed';
  reason?: string;
}

/** What `cleanup -o json` prints. */
export interface CleanupResult {
  schemaVersion: 1;
  /** What is inside a scratch namespace is listed only if it could not be removed. */
  runs: Array<Liveness & {run: string; startedAt: string; ageSeconds: number; objects: Array<ObjectRef & Removal>}>;
  folders: Array<{path: string} & Removal>;
  /** The resources that could be listed only in the current namespace, and those that could not be at all. */
  unseen: {outsideNamespace: string[]; anywhere: string[]};
  /** The objects whose finalizers were removed. */
  forced: string[];
}

/** `failures` is given once the removal is over. */
export function resultOfRun(run: Run, now: number, failures?: Map<Item, string>): CleanupResult['runs'][number] {
  const {id, state, sign, startedAt, inUse} = run;
  const removalOf = (item: Item): Removal => {
    if (state !== 'over') return {outcome: 'kept'};
    if (inUse.has(item)) return {outcome: 'kept', reason: inUse.get(item)};
    if (failures?.has(item)) return {outcome: 'failed', reason: failures.get(item)};
    if (item === run.lease && itemsOf(run).some((each) => failures?.has(each)))
      return {outcome: 'kept', reason: "some of the run's objects could not be removed"};
    return {outcome: failures ? 'removed' : 'found'};
  };
  const shown = itemsOf(run).filter((item) => !isInScratch(run, item) || failures?.has(item));
  return {
    run: id,
    state,
    sign,
    startedAt: new Date(startedAt).toISOString(),
    ageSeconds: Math.max(0, Math.round((now - startedAt) / 1000)),
    objects: shown.map((item) => ({...refOf(item.object), ...removalOf(item)})),
  };
}

export function unlistedResources({reach}: FoundRuns): CleanupResult['unseen'] {
  const withScope = (wanted: string): string[] =>
    [...reach].flatMap(([name, each]) => (each === wanted ? name : [])).sort();
  return {outsideNamespace: withScope('namespace'), anywhere: withScope('none')};
}

export function countOf({runs, folders}: CleanupResult, wanted: Removal['outcome']): number {
  return [...runs.flatMap(({objects}) => objects), ...folders].filter(({outcome}) => outcome === wanted).length;
}

const STATES: Record<Liveness['state'], string> = {
  going: 'is still active',
  over: 'has ended',
  unknown: 'may still be active',
};

export function drawLeftovers({runs, folders, unseen}: CleanupResult, namespace: string): string[] {
  const lines = runs.flatMap(({run, state, sign, ageSeconds, objects}) => [
    `Run ${run}, ${showAge(ageSeconds)} old, ${STATES[state]}: ${sign}.`,
    ...(state === 'over'
      ? objects.map(({reason, ...object}) => `  ${showRef(object, true)}${reason ? ` stays: ${reason}` : ''}`)
      : [`  Leaving its ${showCount(objects.length, 'object')} alone.`]),
    ...(state === 'unknown' ? [`  If you know that it has ended: kubectl reconcile cleanup ${run} --force`] : []),
  ]);
  if (folders.length > 0)
    lines.push('Temporary folders of processes that have exited:', ...folders.map(({path}) => `  ${path}`));
  if (unseen.outsideNamespace.length > 0) {
    lines.push(`Could not list ${showList(unseen.outsideNamespace, 6)} outside namespace ${namespace}.`);
  }
  if (unseen.anywhere.length > 0) {
    const important = unseen.anywhere.filter((name) => /^(?:namespaces|customresourcedefinitions|leases)\b/.test(name));
    lines.push(`Could not list ${showList(new Set([...important, ...unseen.anywhere]))}.`);
  }
  return lines;
}

/** The outcomes that differ from `planned`, then the total. */
export function drawResult(account: CleanupResult, planned: CleanupResult): string[] {
  const rowsOf = ({runs, folders}: CleanupResult, failed: boolean): string[] =>
    [...runs.flatMap(({objects}) => objects), ...folders].flatMap((each) => {
      if (each.reason === undefined || (each.outcome === 'failed') !== failed) return [];
      return `${'path' in each ? each.path : showRef(each, true)}${failed ? '' : ' stays'}: ${each.reason}`;
    });
  const known = new Set(rowsOf(planned, false));
  const {forced} = account;
  return [
    ...rowsOf(account, false).filter((row) => !known.has(row)),
    ...foldByCause(rowsOf(account, true)).map((row) => `Could not remove ${row}`),
    ...(forced.length > 0
      ? [`Removed finalizers, so the resources that they would have cleaned up may remain: ${showList(forced)}`]
      : []),
    `Removed ${countOf(account, 'removed')} of ${showCount(countOf(planned, 'found'), 'leftover')}.`,
  ];
}

function showAge(seconds: number): string {
  if (seconds < 120) return `${seconds}s`;
  if (seconds < 2 * 3600) return `${Math.floor(seconds / 60)}m`;
  return seconds < 48 * 3600 ? `${Math.floor(seconds / 3600)}h` : `${Math.floor(seconds / 86_400)}d`;
}
