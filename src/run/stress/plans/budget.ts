const DEFAULT_BUDGET_MS = 300_000;
/** The end of a budget is kept for the trials under way to finish: this part of it, and no more than this long. */
const RESERVED_PART = 0.1;
const MOST_RESERVED_MS = 30_000;
/** Of a target's share, the part in which fresh objects are made for values of our own. */
const REFERENCES_PART = 0.4;
/** Where every field is tried, the parts by whose end that must be over: the main fields, what goes deeper, and the first values. */
const MAIN_FIELDS_PART = 0.05;
const FIELD_DEPTH_PART = 0.4;
const FIELDS_PART = 0.5;
/** With less than this part of the budget left, and less than this long, a further target would get no further than its fresh objects. */
const LEAST_PART_FOR_TARGET = 0.25;
const LEAST_FOR_TARGET_MS = 75_000;

/** `scenario`: a scenario's first trial. `field`: a field's first trial. `depth`: all the rest. */
export type Priority = 'scenario' | 'field' | 'depth';

/** With `--vary` the user has said how much to do. */
export function defaultBudgetMs(targets: Array<{vary: string[]}>): number {
  return targets.some(({vary}) => vary.length === 0) ? DEFAULT_BUDGET_MS : Infinity;
}

/** The time that a run has, from its first fresh object. Targets share it, and each may overrun its share for breadth. */
export class Budget {
  #endsAt?: number;
  #share = {from: 0, ms: Infinity};

  constructor(
    readonly totalMs: number,
    private readonly now: () => number = Date.now,
  ) {}

  get leftMs(): number {
    return this.#endsAt === undefined ? this.totalMs : Math.max(0, this.#endsAt - this.now());
  }

  /** Negative while there is time left. */
  get overrunMs(): number {
    return this.#endsAt === undefined ? -this.totalMs : this.now() - this.#endsAt;
  }

  get hasRoomForTarget(): boolean {
    return this.leftMs >= Math.min(LEAST_FOR_TARGET_MS, LEAST_PART_FOR_TARGET * this.totalMs);
  }

  get hasRoomForValue(): boolean {
    return this.#isWithin(REFERENCES_PART);
  }

  get hasRoomForMainField(): boolean {
    return this.#isWithin(MAIN_FIELDS_PART);
  }

  get hasRoomForFields(): boolean {
    return this.#isWithin(FIELDS_PART);
  }

  /** For further values, and for tracing a group's trouble to one field. */
  get hasRoomForFieldDepth(): boolean {
    return this.#isWithin(FIELD_DEPTH_PART);
  }

  /** Gives the next target one of so many equal parts of what is left. The first call starts the clock. */
  beginTarget(parts: number): void {
    this.#endsAt ??= this.now() + this.totalMs;
    this.#share = {from: this.now(), ms: this.leftMs / parts};
  }

  /** `isFailing`: twice the time is kept back, for second looks and for shrinking. */
  mayBegin(priority: Priority, isFailing: boolean): boolean {
    if (priority === 'scenario') return this.leftMs > 0;
    const leftMs = priority === 'field' ? this.leftMs : this.#share.from + this.#share.ms - this.now();
    return leftMs > (isFailing ? 2 : 1) * this.#reservedMs;
  }

  /** Whether a trial that is under way may take another step. */
  mayContinue(priority: Priority): boolean {
    return this.leftMs > (priority === 'scenario' ? 0 : this.#reservedMs / 2);
  }

  #isWithin(part: number): boolean {
    return this.now() - this.#share.from < part * Math.max(this.#share.ms, this.leftMs);
  }

  get #reservedMs(): number {
    return Math.min(MOST_RESERVED_MS, RESERVED_PART * this.totalMs);
  }
}
