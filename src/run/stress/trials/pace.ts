const MARGIN = 1.5;
const RECENT = 12;
/** A longer silence comes from a timer, and doesn't show how long the work takes. The bound is at least a third of the timeout. */
const LONGEST_QUIET_MS = 10_000;
const LONGEST_REACTION_MS = 5000;
/** How long the controller's queue may grow under the trials that act at once. */
const BACKLOG_MS = 1500;
const [FEWEST_ACTING, MOST_ACTING] = [2, 8];
const ADJUST_EVERY_MS = 500;
/** A backlog takes a while to show, so once there has been one the pace rises slowly. */
const RAISE_EVERY_MS = 2000;
const NO_BACKLOG_MS = 300;

/** Learns how long the controller can be silent while it still has work to do, and how much work it can take. */
export class Pace {
  /** What one fresh object showed, alone: its longest wait for an output, its time to become healthy, and its children. */
  alone = {silenceMs: 0, healthyMs: 0, children: 0};
  /** The delay that is being put on the controller's watch. */
  lagMs = 0;
  /** Set while no wait can end in a failure. The quiet period is then what one object needs with no other beside it. */
  isBrief = false;
  /** How many trials may act at once. */
  acting = FEWEST_ACTING;
  /** Whether work is waiting in the controller's queue for longer than it should. */
  isCongested = false;
  /** For how long that has been so, in all. */
  congestedMs = 0;
  #adjustedAt = 0;
  #changedAt = 0;
  #worstMs = 0;
  #calibrated = 0;
  #recent: number[] = [];

  constructor(
    private readonly leastMs: number,
    private readonly timeoutMs: number,
  ) {}

  /** A `lasting` silence counts for the whole run. Any other may come from a temporary load, and is forgotten. */
  noteSilence(ms: number, lasting: boolean): void {
    // While fields are tried, the backlog is of the run's own making.
    if (lasting && !(this.isBrief && this.congestedMs > 0)) this.#calibrated = Math.max(this.#calibrated, ms);
    else this.#recent = [...this.#recent.slice(1 - RECENT), ms];
  }

  /** The silences that were noted meanwhile came from a backlog of the run's own making. */
  endBrief(): void {
    this.isBrief = false;
    this.#recent = [];
  }

  /** `waitMs` is how long some object has had to wait for the controller. */
  noteBacklog(waitMs: number, now: number): void {
    this.#worstMs = Math.max(this.#worstMs, waitMs);
    if (now - this.#adjustedAt < ADJUST_EVERY_MS) return;
    const excessMs = this.#worstMs - this.lagMs - MARGIN * this.alone.silenceMs;
    [this.#adjustedAt, this.#worstMs] = [now, 0];
    this.isCongested = excessMs > BACKLOG_MS;
    const mayRaise = excessMs < NO_BACKLOG_MS && now - this.#changedAt >= (this.congestedMs > 0 ? RAISE_EVERY_MS : 0);
    if (this.isCongested) this.congestedMs += ADJUST_EVERY_MS;
    if (this.isCongested) this.acting = Math.max(FEWEST_ACTING, Math.floor(this.acting / 2));
    else if (mayRaise) this.acting = Math.min(MOST_ACTING, this.acting + 1);
    if (this.isCongested || mayRaise) this.#changedAt = now;
  }

  /** How long one reconcile takes, for aiming at the middle of one. */
  get reactionMs(): number {
    return Math.min(LONGEST_REACTION_MS, this.alone.healthyMs);
  }

  get quietMs(): number {
    const measuredMs = MARGIN * (this.isBrief ? this.alone.silenceMs : Math.max(this.#calibrated, ...this.#recent));
    const longestMs = Math.max(LONGEST_QUIET_MS, this.timeoutMs / 3);
    return Math.max(this.leastMs, Math.min(measuredMs, longestMs)) + MARGIN * this.lagMs;
  }
}
