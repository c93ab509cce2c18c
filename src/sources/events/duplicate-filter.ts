import {Recent} from '../../model/recent.js';
import type {Write} from '../../model/write.js';
import {conflictKey} from '../conflict-messages.js';

const DUPLICATE_WITHIN_MS = 2000;
const REMEMBERED = 1000;

/**
 * One 409 may be reported in an Event, a condition and the parent's condition. This counts as many as the busiest of
 * those reporters has.
 */
export class DuplicateFilter {
  readonly #recent = new Recent<{lastAt: number; most: number; counts: Map<string, number>}>(REMEMBERED);

  isNew(conflict: Write, reporter: string, now: number): boolean {
    const key = `${conflict.namespace} ${conflictKey(conflict)}`;
    const last = this.#recent.get(key);
    const recent =
      last && now - last.lastAt <= DUPLICATE_WITHIN_MS ? last : {most: 0, counts: new Map<string, number>()};
    const count = (recent.counts.get(reporter) ?? 0) + 1;
    this.#recent.set(key, {
      lastAt: now,
      most: Math.max(recent.most, count),
      counts: recent.counts.set(reporter, count),
    });
    return count > recent.most;
  }
}
