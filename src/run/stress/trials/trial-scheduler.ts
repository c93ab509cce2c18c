import {until, type Clock} from '../../../process/clock.js';
import type {Mode} from '../faults/fault.js';

/** No fault is in force on the controller as a whole. */
export const NORMAL: Mode = {name: 'normal'};

interface Queued {
  who: object;
  mode: Mode;
  first: boolean;
  admit(): void;
}

/**
 * Decides which trials may act. Those that act at once all want the same mode, and are few enough for the controller to
 * keep up with. A trial that is only waiting gives up its turn, so that waits overlap.
 */
export class TrialScheduler {
  modeChanges = 0;
  #limit: number;
  #mode = NORMAL;
  #changing = false;
  readonly #acting = new Set<object>();
  #waiting: Queued[] = [];
  /** The order in which trials first asked for a turn. */
  readonly #ranks = new WeakMap<object, number>();
  #asked = 0;

  constructor(
    limit: number,
    private readonly onFailure: (error: unknown) => void,
  ) {
    this.#limit = limit;
  }

  set limit(limit: number) {
    this.#limit = limit;
    this.#admit();
  }

  /** How many are waiting for their turn. */
  get queued(): number {
    return this.#waiting.length;
  }

  /** `first` jumps the queue: for work that other trials are waiting on, and for trials that are under way. Of those, the oldest goes first. */
  enter(who: object, mode: Mode = NORMAL, first = false): Promise<void> {
    if (this.#acting.has(who) && mode.name === this.#mode.name) return Promise.resolve();
    return new Promise((admit) => {
      if (!this.#ranks.has(who)) this.#ranks.set(who, this.#asked++);
      const isBehind = (other: Queued): boolean =>
        !other.first || other.mode.name !== mode.name || this.#rankOf(other.who) > this.#rankOf(who);
      const index = first ? this.#waiting.findIndex(isBehind) : -1;
      this.#waiting.splice(index < 0 ? Infinity : index, 0, {who, mode, first, admit});
      this.leave(who);
    });
  }

  leave(who: object): void {
    this.#acting.delete(who);
    this.#admit();
  }

  #rankOf(who: object): number {
    return this.#ranks.get(who) ?? Infinity;
  }

  #admit(): void {
    if (this.#changing) return;
    this.#waiting = this.#waiting.filter((queued) => {
      if (queued.mode.name !== this.#mode.name || this.#acting.size >= this.#limit) return true;
      this.#acting.add(queued.who);
      queued.admit();
      return false;
    });
    const next = this.#waiting[0]?.mode ?? NORMAL;
    if (this.#acting.size === 0 && next.name !== this.#mode.name) void this.#change(next);
  }

  async #change(next: Mode): Promise<void> {
    this.#changing = true;
    try {
      await this.#mode.end?.();
      await next.begin?.();
    } catch (error) {
      this.onFailure(error);
    }
    this.#mode = next;
    this.modeChanges++;
    this.#changing = false;
    this.#admit();
  }
}

/** Gives up a turn in a fault's mode, and waits until the other trials have too and the mode has ended. */
export async function leaveMode(
  scheduler: Pick<TrialScheduler, 'leave' | 'modeChanges'>,
  clock: Clock,
  who: object,
): Promise<void> {
  const {modeChanges} = scheduler;
  scheduler.leave(who);
  await until(clock, () => scheduler.modeChanges !== modeChanges);
}
