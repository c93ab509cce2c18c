import type {Settings} from '../../../model/settings.js';
import type {Clock} from '../../../process/clock.js';
import type {Copies} from '../copies/copies.js';
import type {Budget} from '../plans/budget.js';
import {restarts as needsRestart, runsAlone, type Script} from '../plans/order.js';
import type {Restarts} from './restarts.js';
import type {Suspects} from './suspects.js';
import type {TrialResult, TrialRunner} from './trial-runner.js';
import type {TrialScheduler} from './trial-scheduler.js';

/** How many trials may be waiting for their turn. With more, those that need the same lag could share it more often. */
const MOST_QUEUED = 12;
const POLL_MS = 20;
const RESTART_MS = 20_000;

export interface ScriptQueue {
  /** The scripts that have not begun, in order. The caller may change it at any time. */
  waiting: Script[];
  /** The most trials to have under way at once. */
  parallel: number;
  mayBegin(script: Script): boolean;
  onBegin?(script: Script): void;
  /** No trial begins until this has resolved. */
  onDone?(result: TrialResult): Promise<void> | void;
}

interface DispatcherDeps {
  runner: TrialRunner;
  clock: Clock;
  scheduler: Pick<TrialScheduler, 'queued'>;
  copies: Pick<Copies, 'isSerial'>;
  restarts: Pick<Restarts, 'due' | 'permitted' | 'hasHappened'>;
  suspects: Pick<Suspects, 'anyWaiting'>;
  budget: Pick<Budget, 'leftMs'>;
  settings: Pick<Settings, 'timeoutMs' | 'recheckMs'>;
  halt: AbortController;
}

/** Begins each script when the controller has room for it. */
export class Dispatcher {
  /** Of every queue, since several failures are shrunk at once. */
  readonly #underWay: Script[] = [];

  constructor(private readonly deps: DispatcherDeps) {}

  /** The scripts that may not begin are left in `queue.waiting`. */
  async runAll(queue: ScriptQueue): Promise<TrialResult[]> {
    const {runner, clock, scheduler, copies, halt} = this.deps;
    const done: TrialResult[] = [];
    let [running, finishing] = [0, 0];
    for (;;) {
      const [first] = queue.waiting.filter((script) => queue.mayBegin(script) && !this.#isPutOff(script, running));
      if (!first && running === 0) return done;
      const hasRoom =
        finishing === 0 && running < (copies.isSerial ? 1 : queue.parallel) && scheduler.queued < MOST_QUEUED;
      const next = first && hasRoom && this.#fits(first) && !this.#mustWaitForRestart(first) ? first : undefined;
      if (next) {
        queue.waiting = queue.waiting.filter((script) => script !== next);
        running++;
        this.#underWay.push(next);
        queue.onBegin?.(next);
        runner
          .run(next)
          .then(async (result) => {
            done.push(result);
            finishing++;
            await queue.onDone?.(result);
            finishing--;
            running--;
            this.#underWay.splice(this.#underWay.indexOf(next), 1);
          })
          .catch((error: unknown) => halt.abort(error));
      }
      await clock.sleep(next ? 0 : POLL_MS);
    }
  }

  #fits(script: Script): boolean {
    return this.#underWay.length === 0 || ![script, ...this.#underWay].some(({steps}) => runsAlone(steps));
  }

  /** A trial that runs alone must wait for the suspects. While there is time, the trials behind it need not. */
  #isPutOff({steps}: Script, running: number): boolean {
    const {suspects, budget, settings} = this.deps;
    if (running === 0 || !suspects.anyWaiting || !runsAlone(steps)) return false;
    return budget.leftMs > 2 * (settings.recheckMs ?? settings.timeoutMs) + RESTART_MS;
  }

  /** A restart repairs what other trials would have shown, so none begins while one is due, unless suspects delay it anyway. */
  #mustWaitForRestart({steps, priority}: Script): boolean {
    const {restarts, suspects, budget, settings} = this.deps;
    if (restarts.due.size === 0 || needsRestart(steps)) return false;
    // A pass needs the first restarts. Trials begun now may need a second look before those, which may need one too.
    const patienceMs = settings.recheckMs ?? settings.timeoutMs;
    const hasTime = restarts.hasHappened || budget.leftMs > 2 * patienceMs + RESTART_MS;
    // Where the restarts came first and are held up by a suspect of their own, the other scenarios must not go without.
    if (priority === 'scenario' && restarts.permitted.size === 0 && suspects.anyWaiting) return false;
    return !(restarts.permitted.size === 0 && suspects.anyWaiting && hasTime);
  }
}
