import type {Spec} from '../values/spec.js';
import {isWebhookDown} from './copy.js';
import type {Lab} from './lab.js';
import type {Trial} from './trial.js';

const RETRY_MS = 500;

/**
 * Tells silence from a backlog. A controller takes its work roughly in order, so once it has reacted to an object
 * created after some moment, it has got to what was asked of it before.
 */
export class Canary {
  readonly #reactions: Array<{createdAt: number; reactedAt: number}> = [];
  readonly #awaited = new Set<Trial>();
  #flight?: Promise<void>;
  /** When the latest canary that got no reaction was sent. */
  #lostAt = -Infinity;

  constructor(
    private readonly lab: Lab,
    private readonly spec: Spec,
  ) {}

  /** Any trial's creation can serve as one. */
  enlist(trial: Trial): void {
    this.#awaited.add(trial);
  }

  /** When the controller was seen to have got past `moment`, if it has been. */
  passedAt(moment: number): number | undefined {
    if (this.lab.serial) return moment;
    for (const trial of this.#awaited) {
      const reactedAt = trial.tree.firstOutputAt;
      if (reactedAt !== undefined && trial.createdAt < Infinity)
        this.#reactions.push({createdAt: trial.createdAt, reactedAt});
      if (trial.tree.closed || (reactedAt !== undefined && trial.createdAt < Infinity)) this.#awaited.delete(trial);
    }
    const times = this.#reactions.filter(({createdAt}) => createdAt >= moment).map(({reactedAt}) => reactedAt);
    return times.length > 0 ? Math.min(...times) : undefined;
  }

  /** Until the controller has reacted to something, a canary would only wait out a second timeout. */
  get hasWorked(): boolean {
    return this.passedAt(0) !== undefined;
  }

  /** Whether one sent after `moment` went unanswered for the whole timeout. */
  isLost(moment: number): boolean {
    return this.#lostAt >= moment;
  }

  /** Sends one, unless one is on its way. */
  send(): Promise<void> {
    this.#flight ??= this.#fly()
      .catch((error: unknown) => this.lab.parts.halt.abort(error))
      .finally(() => (this.#flight = undefined));
    return this.#flight;
  }

  /** Sends one of its own, and tells whether the controller reacted in time. */
  async isAnswered(withinMs: number): Promise<boolean> {
    const {lab} = this;
    const trial = lab.open('canary');
    this.enlist(trial);
    const deadline = Date.now() + withinMs;
    // A controller that serves its own admission webhook takes that down with it.
    const create = (): Promise<boolean> =>
      trial
        .act('create', 'create a canary', () => trial.copy.create(this.spec))
        .then(
          () => true,
          (error: unknown) => (isWebhookDown(error) ? false : Promise.reject(error as Error)),
        );
    while (!(await create()) && Date.now() < deadline) await lab.sleep(RETRY_MS);
    const answered = await lab.until(() => trial.tree.firstOutputAt !== undefined, deadline - Date.now(), 10);
    this.passedAt(0);
    await lab.close(trial);
    return answered;
  }

  async #fly(): Promise<void> {
    const sentAt = Date.now();
    if (!(await this.isAnswered(this.lab.timeoutMs))) this.#lostAt = sentAt;
  }
}
