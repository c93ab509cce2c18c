import {Recent} from '../model/recent.js';

const REMEMBERED = 1000;

/**
 * One error may have several reporters: an Event and a condition, or two layers of a controller. This counts as many
 * as the busiest of them has.
 */
export class DuplicateFilter {
  readonly #recent = new Recent<{lastAt: number; most: number; counts: Recent<number>}>(REMEMBERED);

  constructor(private readonly withinMs: number) {}

  isNew(key: string, reporter: string, now: number): boolean {
    const last = this.#recent.get(key);
    const {most, counts} =
      last && Math.abs(now - last.lastAt) <= this.withinMs ? last : {most: 0, counts: new Recent<number>(REMEMBERED)};
    const count = (counts.get(reporter) ?? 0) + 1;
    counts.set(reporter, count);
    // A repeat doesn't extend the time, or a steady stream of errors in varying words would count as one.
    if (count > most) this.#recent.set(key, {lastAt: now, most: count, counts});
    return count > most;
  }
}
