import type {History} from '../../../model/history.js';
import {UserError} from '../../../model/user-error.js';
import {EndedWhileStarting} from '../../../controller/wait-until-up.js';
import {until, type Clock} from '../../../process/clock.js';
import type {Copies} from '../copies/copies.js';
import type {Mode} from '../faults/fault.js';
import type {ControllerHandle} from './controller-handle.js';
import {drain} from './drain.js';
import {Halted} from './halted.js';
import {OlderStart} from './older-start.js';
import type {Pace} from './pace.js';
import type {Probes} from './probes.js';
import type {TrialScheduler} from './trial-scheduler.js';
import type {Trial} from './trial.js';
import type {Trials} from './trials.js';
import type {Uptime} from './uptime.js';

/** Long enough for trials that got permission together to share one restart. */
const GATHER_MS = 150;
const BACK_WITHIN_MS = 300_000;
const RESTART = 'restart';
const STOPPED_POLL_MS = 500;
const STILL_RUNNING =
  'The controller was still reacting after --stop had run. Check that command, and have it wait until the controller is down.';

interface RestartsDeps {
  /** Absent if the run has no way to stop the controller. */
  handle?: ControllerHandle;
  uptime: Uptime;
  clock: Clock;
  history: Pick<History, 'append'>;
  trials: Pick<Trials, 'undecided' | 'blockRestarts' | 'allowRestarts'>;
  scheduler: Pick<TrialScheduler, 'leave'>;
  probes: Pick<Probes, 'hasGotPast' | 'wentUnanswered' | 'send' | 'isAnswered'>;
  copies: Pick<Copies, 'isSerial' | 'lastWriteAt'>;
  pace: Pick<Pace, 'quietMs' | 'congestedMs'>;
  /** After a restart a fresh object is no longer fresh, so only its snapshot is kept. */
  freezeReferences: () => Promise<void>;
  timeoutMs: number;
  halt: AbortController;
}

/** Restarts the controller. A restart repairs what an edge-triggered controller missed, so it waits for the other verdicts. */
export class Restarts {
  readonly #due = new Set<Trial>();
  readonly #permitted = new Set<Trial>();
  /** What the permitted trials are to do. One thing would repair what another is meant to show, so they take turns. */
  #permittedFor?: string;
  /** The trials that are waiting for a real restart, which goes first. */
  readonly #awaitingRestart = new Set<Trial>();
  #drained?: Promise<void>;

  readonly offline: Mode = {
    name: 'offline',
    begin: async () => {
      await this.deps.clock.sleep(GATHER_MS);
      await this.#stop();
    },
    end: () => this.start(),
  };

  /** Apart from `offline`, whose trials would otherwise get a late watch that their plans don't show. */
  readonly stale: Mode = {...this.offline, name: 'stale'};

  /** The older states that the controller is to find when it is next started. */
  readonly olderStart: OlderStart;

  constructor(private readonly deps: RestartsDeps) {
    this.olderStart = new OlderStart(deps);
  }

  /** The trials that will restart the controller. */
  get due(): ReadonlySet<Trial> {
    return this.#due;
  }

  /** Those of them that no longer have to wait for other verdicts. */
  get permitted(): ReadonlySet<Trial> {
    return this.#permitted;
  }

  get isPossible(): boolean {
    return this.deps.handle !== undefined;
  }

  get isDown(): boolean {
    return this.deps.uptime.since === Infinity;
  }

  /** Whether the controller has been stopped at any time. */
  get hasHappened(): boolean {
    return this.deps.uptime.since > 0;
  }

  /** Notes that the trial will ask for a restart. */
  announce(trial: Trial): void {
    this.#due.add(trial);
  }

  /** Resolves once a restart, or the named `repair` that acts like one, could not change another trial's verdict. */
  async permit(trial: Trial, repair = RESTART): Promise<void> {
    const {clock, trials, scheduler, freezeReferences} = this.deps;
    this.#due.add(trial);
    trials.allowRestarts(trial);
    scheduler.leave(trial);
    if (repair === RESTART) this.#awaitingRestart.add(trial);
    const isNext = (): boolean => repair === RESTART || this.#awaitingRestart.size === 0;
    const isFree = (): boolean =>
      trials.undecided.size === 0 && (this.#permitted.size === 0 ? isNext() : this.#permittedFor === repair);
    while (!isFree() && !trial.interruption) await until(clock, () => isFree() || trial.interruption !== undefined);
    this.#awaitingRestart.delete(trial);
    if (trial.interruption) throw trial.interruption;
    this.#permittedFor = repair;
    this.#permitted.add(trial);
    await freezeReferences();
    // A kill is aimed at one write, which must not be queued behind the deletion of the fresh objects.
    await (this.#drained ??= clock.sleep(GATHER_MS).then(() => this.#drain()));
  }

  /** The trial's own restart is over. A later one must wait for its verdict. */
  finish(trial: Trial): void {
    this.#due.delete(trial);
    if (this.#permitted.delete(trial) && !trial.tree.closed) this.deps.trials.blockRestarts(trial);
    if (this.#permitted.size === 0) this.#drained = undefined;
  }

  /** Call it once the controller is stopped. The result tells, later, whether it has left the trial alone since. */
  expectSilence({tree}: Trial): () => Promise<boolean> {
    const {clock, copies, pace, handle} = this.deps;
    const {outputAt} = tree;
    return async () => {
      // Serial trials share names, so a probe object would collide. The trial's own silence must show that it is down.
      if (!copies.isSerial || handle?.isChildProcess) return true;
      await clock.sleep(pace.quietMs);
      if (tree.outputAt !== outputAt) this.#giveUp(STILL_RUNNING);
      return tree.outputAt === outputAt;
    };
  }

  async kill(): Promise<void> {
    this.deps.uptime.markDown();
    await this.deps.handle?.kill();
  }

  /** Resolves once it is back at work. `hasObjects`: whether it finds any to work through first. */
  async start(hasObjects = true): Promise<void> {
    const {clock, history, probes, handle, uptime, halt} = this.deps;
    if (!this.isDown) return;
    try {
      await this.olderStart.around(() => handle?.start());
    } catch (error) {
      if (!handle?.isChildProcess || !(error instanceof UserError)) throw error;
      if (!(error instanceof EndedWhileStarting))
        return this.#giveUp(`The controller was not ready after a restart. ${error.message}`);
      // It started the first time, so what it finds in the cluster now must be what makes it exit.
      const output = error.message.split('\n').slice(1);
      return history.append({type: 'controller', event: 'exited', how: error.how, output});
    }
    const started = clock.now();
    while (!probes.hasGotPast(started) && !halt.signal.aborted) {
      // A child process is known to be running, so its silence is for the trials to judge.
      if (handle?.isChildProcess && probes.wentUnanswered(started)) break;
      if (clock.now() - started > BACK_WITHIN_MS)
        return this.#giveUp('The controller never came back after --start. Check that command.');
      await probes.send();
    }
    if (hasObjects) await this.#drain();
    uptime.markUp(clock.now());
  }

  async #stop(): Promise<void> {
    const {clock, copies, probes, pace, handle, uptime, timeoutMs} = this.deps;
    uptime.markDown();
    await handle?.stop();
    if (handle?.isChildProcess || copies.isSerial) return;
    for (const began = clock.now(); await probes.isAnswered(pace.quietMs); await clock.sleep(STOPPED_POLL_MS)) {
      if (clock.now() - began > timeoutMs) return this.#giveUp(STILL_RUNNING);
    }
  }

  #drain(): Promise<void> {
    const {clock, pace, copies, timeoutMs} = this.deps;
    return drain(clock, pace, copies, timeoutMs);
  }

  /** Ends the run with no verdict, unless it has failed already. */
  #giveUp(message: string): void {
    this.deps.history.append({type: 'limit', message, inconclusive: true});
    this.deps.halt.abort(new Halted());
  }
}
