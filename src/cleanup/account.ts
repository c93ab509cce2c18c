import {refOf, type ObjectRef} from '../history/object.js';
import {showCount, showList} from '../judge/words.js';
import {label} from '../report/words.js';
import type {Item} from './inventory.js';
import type {Life} from './life.js';
import {isInScratch} from './remove-runs.js';
import {itemsOf, type Run, type Survey} from './survey.js';

export interface Fate {
  /** `found` is what would be removed. */
  outcome: 'found' | 'removed' | 'kept' | 'failed';
  reason?: string;
}

/** What `cleanup -o json` prints. */
export interface Account {
  schemaVersion: 1;
  /** What is inside a scratch namespace is listed only if it could not be removed. */
  runs: Array<Life & {run: string; startedAt: string; ageSeconds: number; objects: Array<ObjectRef & Fate>}>;
  folders: Array<{path: string} & Fate>;
  /** The resources that could be listed only in the current namespace, and those that could not be at all. */
  unseen: {outsideNamespace: string[]; anywhere: string[]};
  /** The objects whose finalizers were removed. */
  forced: string[];
}

/** `failures` is given once the removal is over. */
export function accountOfRun(run: Run, now: number, failures?: Map<Item, string>): Account['runs'][number] {
  const {id, state, sign, startedAt, inUse} = run;
  const fateOf = (item: Item): Fate => {
    if (state !== 'over') return {outcome: 'kept'};
    if (inUse.has(item)) return {outcome: 'kept', reason: inUse.get(item)};
    if (failures?.has(item)) return {outcome: 'failed', reason: failures.get(item)};
    if (item === run.lease && itemsOf(run).some((each) => failures?.has(each)))
      return {outcome: 'kept', reason: 'the rest is not gone yet'};
    return {outcome: failures ? 'removed' : 'found'};
  };
  const shown = itemsOf(run).filter((item) => !isInScratch(run, item) || failures?.has(item));
  return {
    run: id,
    state,
    sign,
    startedAt: new Date(startedAt).toISOString(),
    ageSeconds: Math.max(0, Math.round((now - startedAt) / 1000)),
    objects: shown.map((item) => ({...refOf(item.object), ...fateOf(item)})),
  };
}

export function unseenIn({reach}: Survey): Account['unseen'] {
  const those = (wanted: string): string[] =>
    [...reach].flatMap(([name, each]) => (each === wanted ? name : [])).sort();
  return {outsideNamespace: those('namespace'), anywhere: those('none')};
}

export function countOf({runs, folders}: Account, wanted: Fate['outcome']): number {
  return [...runs.flatMap(({objects}) => objects), ...folders].filter(({outcome}) => outcome === wanted).length;
}

const STATES: Record<Life['state'], string> = {going: 'is still going', over: 'is over', unknown: 'may still be going'};

export function drawFindings({runs, folders, unseen}: Account, namespace: string): string[] {
  const lines = runs.flatMap(({run, state, sign, ageSeconds, objects}) => [
    `Run ${run}, ${showAge(ageSeconds)} old, ${STATES[state]}: ${sign}.`,
    ...(state === 'over'
      ? objects.map(({reason, ...object}) => `  ${label(object, true)}${reason ? ` stays: ${reason}` : ''}`)
      : [`  Leaving its ${showCount(objects.length, 'object')} alone.`]),
    ...(state === 'unknown' ? [`  If you know that it is over: kubectl reconcile cleanup ${run} --force`] : []),
  ]);
  if (folders.length > 0)
    lines.push('Temporary folders of processes that have gone:', ...folders.map(({path}) => `  ${path}`));
  if (unseen.outsideNamespace.length > 0) {
    lines.push(`Could look only in namespace ${namespace} for ${showList(unseen.outsideNamespace, 6)}.`);
  }
  if (unseen.anywhere.length > 0) {
    const telling = unseen.anywhere.filter((name) => /^(?:namespaces|customresourcedefinitions|leases)\b/.test(name));
    lines.push(`Could not list ${showList(new Set([...telling, ...unseen.anywhere]))}.`);
  }
  return lines;
}

/** What went otherwise than `planned`, and the sum. */
export function drawResult(account: Account, planned: Account): string[] {
  const rowsOf = ({runs, folders}: Account): string[] =>
    [...runs.flatMap(({objects}) => objects), ...folders].flatMap((each) => {
      const name = 'path' in each ? each.path : label(each, true);
      if (each.outcome === 'failed') return `Could not remove ${name}: ${each.reason}`;
      return each.reason === undefined ? [] : `${name} stays: ${each.reason}`;
    });
  const known = new Set(rowsOf(planned));
  const {forced} = account;
  return [
    ...rowsOf(account).filter((row) => !known.has(row)),
    ...(forced.length > 0 ? [`Removed finalizers, so what they guarded may remain: ${showList(forced)}`] : []),
    `Removed ${countOf(account, 'removed')} of ${showCount(countOf(planned, 'found'), 'leftover')}.`,
  ];
}

function showAge(seconds: number): string {
  if (seconds < 120) return `${seconds}s`;
  if (seconds < 2 * 3600) return `${Math.floor(seconds / 60)}m`;
  return seconds < 48 * 3600 ? `${Math.floor(seconds / 3600)}h` : `${Math.floor(seconds / 86_400)}d`;
}
