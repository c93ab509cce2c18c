const MARGIN = 1.5;
const RECENT = 12;

/** Learns how long the controller can be silent while it still has work to do. */
export class Pace {
  /** How long one object took, alone. */
  reactionMs = 0;
  /** The delay that is being put on the controller's watch. */
  lagMs = 0;
  #calibrated = 0;
  #recent: number[] = [];

  constructor(private readonly leastMs: number) {}

  /** A silence on a fresh object counts for the whole run. One in a trial may be a passing load, and is forgotten. */
  noteSilence(ms: number, lasting: boolean): void {
    if (lasting) this.#calibrated = Math.max(this.#calibrated, ms);
    else this.#recent = [...this.#recent.slice(1 - RECENT), ms];
  }

  get quietMs(): number {
    return Math.max(this.leastMs, MARGIN * Math.max(this.#calibrated, ...this.#recent)) + MARGIN * this.lagMs;
  }
}
