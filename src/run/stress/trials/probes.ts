import {until, type Clock} from '../../../process/clock.js';
import type {Copies} from '../copies/copies.js';
import {isWebhookDown} from '../copies/copy.js';
import {create} from '../plans/step.js';
import type {Spec} from '../values/spec.js';
import type {Pace} from './pace.js';
import type {Trial} from './trial.js';
import type {Trials} from './trials.js';
import type {Uptime} from './uptime.js';
import {hasReacted, reactionAfter, type ProbeFacts} from './wait-facts.js';

const RETRY_MS = 500;
const POLL_MS = 10;
const RECENT = 50;
const OTHER_SPECS_TRIED = 2;

interface ProbesDeps {
  clock: Clock;
  trials: Pick<Trials, 'open' | 'close' | 'interruption'>;
  copies: Pick<Copies, 'isSerial' | 'lastWriteAt'>;
  pace: Pick<Pace, 'alone'>;
  uptime: Pick<Uptime, 'since'>;
  timeoutMs: number;
  /** Only the tap shows all of the controller's writes. */
  hasTap: boolean;
  onHang: () => void;
  halt: AbortController;
}

/**
 * Creates probe objects, to tell a controller that has nothing to do from one with a backlog. A controller takes its work
 * roughly in order, so once it has reacted to an object created after some moment, it has got to what came before.
 */
export class Probes {
  readonly #reactions: Array<{createdAt: number; reactedAt: number}> = [];
  readonly #awaited = new Set<Trial>();
  #sending?: Promise<void>;
  /** When the latest probe object that got no reaction was sent. */
  #unansweredAt = -Infinity;

  constructor(
    private readonly deps: ProbesDeps,
    private spec: Spec,
    /** To try if the controller has nothing to do for `spec`. */
    private readonly otherSpecs: Spec[],
  ) {}

  get facts(): ProbeFacts {
    return {...this.#collectReactions(), unansweredAt: this.#unansweredAt, showsHang: this.showsHang};
  }

  /** How long the oldest object that the controller has not got to has been waiting. */
  get backlogMs(): number {
    const {clock, uptime} = this.deps;
    const {reactions} = this.#collectReactions();
    const lastServed = Math.max(0, ...reactions.slice(-RECENT).map(({createdAt}) => createdAt));
    const waiting = [...this.#awaited].map(({createdAt}) => createdAt).filter((at) => at > lastServed);
    return Math.max(0, clock.now() - Math.max(Math.min(...waiting), uptime.since));
  }

  /** Whether a controller that used to react has written nothing at all while a probe object waited out the timeout. */
  get showsHang(): boolean {
    const {copies, pace, uptime, timeoutMs, hasTap} = this.deps;
    // A controller that works on a timer is silent for long by design.
    const isPrompt = this.#hasReacted && pace.alone.silenceMs < timeoutMs / 2;
    return hasTap && isPrompt && this.wentUnanswered(Math.max(copies.lastWriteAt, uptime.since));
  }

  /** Whether the controller reacts to some spec. From then on, probe objects have that spec. */
  async findWorkingSpec(withinMs: number): Promise<boolean> {
    const own = this.spec;
    for (const spec of this.#hasReacted ? [] : this.otherSpecs.slice(0, OTHER_SPECS_TRIED)) {
      this.spec = spec;
      if (await this.isAnswered(withinMs)) return true;
    }
    this.spec = own;
    return this.#hasReacted;
  }

  /** Lets the trial's target serve as a probe object too, once it is created. */
  track(trial: Trial): void {
    this.#awaited.add(trial);
  }

  /** Whether the controller has reacted to an object created at or after `moment`. */
  hasGotPast(moment: number): boolean {
    return reactionAfter(this.#collectReactions(), moment) !== undefined;
  }

  /** Whether a probe object sent at or after `moment` got no reaction for the whole timeout. */
  wentUnanswered(moment: number): boolean {
    return this.#unansweredAt >= moment;
  }

  /** Sends a probe object, unless one is already waiting for a reaction. */
  send(): Promise<void> {
    this.#sending ??= this.#sendShared()
      .catch((error: unknown) => this.deps.halt.abort(error))
      .finally(() => (this.#sending = undefined));
    return this.#sending;
  }

  /** Sends a probe object of its own, and tells whether the controller reacted in time. */
  async isAnswered(withinMs: number): Promise<boolean> {
    const {clock, trials} = this.deps;
    if (trials.interruption) return false;
    const trial = trials.open('canary', [create(this.spec)]);
    this.track(trial);
    const deadline = clock.now() + withinMs;
    // A controller that serves its own admission webhook takes the webhook down with it.
    const tryCreate = (): Promise<boolean> =>
      trial.create(this.spec).then(
        () => true,
        (error: unknown) =>
          isWebhookDown(error) || error === trial.interruption ? false : Promise.reject(error as Error),
      );
    while (!(await tryCreate()) && !trial.interruption && clock.now() < deadline) await clock.sleep(RETRY_MS);
    const isAnswered = (): boolean => trial.tree.firstOutputAt !== undefined;
    await until(clock, () => isAnswered() || trial.interruption !== undefined, deadline - clock.now(), POLL_MS);
    this.#collectReactions();
    await trials.close(trial);
    return isAnswered();
  }

  get #hasReacted(): boolean {
    return hasReacted(this.#collectReactions());
  }

  #collectReactions(): Pick<ProbeFacts, 'isSerial' | 'reactions'> {
    const {isSerial} = this.deps.copies;
    for (const trial of isSerial ? [] : this.#awaited) {
      const {createdAt} = trial;
      const reactedAt = trial.tree.firstOutputAt;
      const isAnswered = reactedAt !== undefined && createdAt < Infinity;
      if (isAnswered) this.#reactions.push({createdAt, reactedAt});
      if (isAnswered || trial.tree.closed) this.#awaited.delete(trial);
    }
    return {isSerial, reactions: this.#reactions};
  }

  async #sendShared(): Promise<void> {
    const sentAt = this.deps.clock.now();
    const {timeoutMs, clock} = this.deps;
    // One that a crash has cut short shows nothing.
    if ((await this.isAnswered(timeoutMs)) || clock.now() - sentAt < timeoutMs) return;
    this.#unansweredAt = sentAt;
    if (this.showsHang) this.deps.onHang();
  }
}
