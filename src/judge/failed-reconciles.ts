import type {EntryOf} from '../model/entry.js';
import {Recent} from '../model/recent.js';
import type {FailedReconciles as Summary} from '../model/report.js';
import {isStillGoing, usualGap} from './writes/still-going.js';

const OBJECTS_KEPT = 2000;
const MOST_LISTED = 100;
/** A reconcile that fails once or twice is normal. */
const FEWEST = 3;

/** Counts the logged errors, other than 409s, that keep a reconcile failing. */
export class FailedReconciles {
  readonly #groups = new Recent<Summary & {lastGapMs: number}>(OBJECTS_KEPT);

  readonly #failing = new Recent<true>(OBJECTS_KEPT);

  /** Whether an object with this name has failed often enough to be listed. */
  lists(name: string): boolean {
    return this.#failing.get(name) === true;
  }

  take({at, agent, namespace, name, code, message, undated}: EntryOf<'failed-reconcile'>): void {
    const group = this.#groups.obtain([agent, namespace, name, code].join(' '), () => ({
      ...{client: agent ?? 'a controller', namespace, name, code, undated},
      ...{count: 0, startedAt: at, endedAt: at, lastGapMs: 0},
    }));
    Object.assign(group, {
      message,
      count: group.count + 1,
      endedAt: at,
      lastGapMs: usualGap(group.lastGapMs, at - group.endedAt),
    });
    if (group.count >= FEWEST && name !== undefined) this.#failing.set(name, true);
  }

  /** `end` is when the logs end. Those still going come first. */
  list(end: number): Summary[] {
    return this.#groups
      .values()
      .filter(({count}) => count >= FEWEST)
      .map(({lastGapMs, ...group}): Summary => {
        if (group.undated) return {...group, startedAt: 0, endedAt: 0};
        return {...group, stillGoing: isStillGoing(group.count, lastGapMs, end - group.endedAt)};
      })
      .sort((a, b) => Number(b.stillGoing ?? 0.5) - Number(a.stillGoing ?? 0.5) || b.count - a.count)
      .slice(0, MOST_LISTED);
  }
}
