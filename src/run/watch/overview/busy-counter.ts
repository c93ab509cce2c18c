import {Recent} from '../../../model/recent.js';

const OBJECTS_KEPT = 20_000;
/** An autoscaler writes every 15s, so a fight with one makes four changes in under a minute. */
const BUSY = {changes: 4, withinMs: 60_000};

/** Tells when an object has changed often enough to be worth a closer look. */
export class BusyCounter {
  readonly #times = new Recent<number[]>(OBJECTS_KEPT);

  /** Notes a change, and returns whether the object is busy. */
  note(key: string, now: number): boolean {
    const times = [...(this.#times.get(key) ?? []), now].slice(-BUSY.changes);
    this.#times.set(key, times);
    return times.length === BUSY.changes && now - (times[0] ?? now) <= BUSY.withinMs;
  }
}
