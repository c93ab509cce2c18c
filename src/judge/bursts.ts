import type {ChangeClass} from '../model/diff.js';
import type {ObjectRef} from '../model/object.js';
import type {Burst} from '../model/report.js';

const BURST_CHANGES = 5;
const BURST_WINDOW_MS = 2000;

/** The parts of a change that a burst is computed from. */
export interface BurstChange {
  at: number;
  writer?: string;
  class?: ChangeClass;
  /** The generation before the change, and after it. */
  from?: number;
  generation?: number;
  observed?: number;
}

interface Open {
  burst: Burst;
  lastAt: number;
  from?: number;
  generation?: number;
  /** Generations after `from` that observedGeneration has shown: how many, and the latest. */
  shown: number;
  observed: number;
}

/** Finds the bursts in one object's changes. */
export class BurstFinder {
  #recent: BurstChange[] = [];
  #open?: Open;

  constructor(private readonly object: ObjectRef) {}

  /** The burst under way, if this change is part of one. Call `close` first. */
  add(beat: BurstChange): Burst | undefined {
    if (this.#open) {
      extend(this.#open, beat);
      return this.#open.burst;
    }
    this.#recent = this.#recent.filter(({at}) => beat.at - at <= BURST_WINDOW_MS);
    if (this.#recent.push(beat) < BURST_CHANGES) return undefined;
    const [first = beat] = this.#recent;
    const open = (this.#open = {
      burst: {
        object: this.object,
        startedAt: first.at,
        durationMs: 0,
        changes: 0,
        perSecond: 0,
        writers: [],
        classes: {},
      },
      lastAt: first.at,
      from: first.from,
      shown: 0,
      observed: first.from ?? 0,
    });
    for (const each of this.#recent.splice(0)) extend(open, each);
    return open.burst;
  }

  /** The burst, if it is over by `now`. */
  close(now: number): Burst | undefined {
    if (!this.isOver(now)) return undefined;
    const burst = this.#open?.burst;
    this.#open = undefined;
    return burst;
  }

  isOver(now: number): boolean {
    return this.#open !== undefined && now - this.#open.lastAt >= BURST_WINDOW_MS;
  }
}

function extend(open: Open, beat: BurstChange): void {
  const {burst} = open;
  open.lastAt = beat.at;
  burst.changes++;
  burst.durationMs = beat.at - burst.startedAt;
  burst.perSecond = Math.round((burst.changes * 10_000) / Math.max(burst.durationMs, 1)) / 10;
  if (beat.writer !== undefined && !burst.writers.includes(beat.writer)) burst.writers.push(beat.writer);
  if (beat.class) burst.classes[beat.class] = (burst.classes[beat.class] ?? 0) + 1;
  if (open.from === undefined || beat.generation === undefined) return;
  burst.generations = beat.generation - open.from;
  if (beat.observed === undefined) return;
  if (beat.observed > open.observed) {
    open.observed = beat.observed;
    open.shown++;
  }
  // The latest generation may still be observed, so it does not count as skipped.
  const awaited = open.observed < beat.generation ? 1 : 0;
  burst.generationsSkipped = burst.generations - open.shown - awaited;
}
