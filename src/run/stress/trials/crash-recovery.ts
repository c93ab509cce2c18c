import {until, type Clock} from '../../../process/clock.js';
import type {Copies} from '../copies/copies.js';
import {ControllerCrashed} from '../copies/skipped.js';
import type {Spec} from '../values/spec.js';
import type {Restarts} from './restarts.js';
import type {TrialScheduler} from './trial-scheduler.js';
import type {Trial} from './trial.js';
import type {Trials} from './trials.js';

export const CRASHED = Symbol('the controller crashed');
/** Why a value is left out. */
export const CRASHES = 'the controller crashes with it';

/** After this many, the next crash ends the run. */
const MOST_CRASHES = 40;
/** Each takes a whole timeout to show. */
const MOST_HANGS = 2;

type Attempt = <Result>(work: () => Promise<Result>) => Promise<Result | typeof CRASHED>;

interface CrashRecoveryDeps {
  clock: Clock;
  trials: Pick<Trials, 'opened' | 'close' | 'interruption'>;
  scheduler: Pick<TrialScheduler, 'leave'>;
  restarts: Pick<Restarts, 'kill' | 'start' | 'isDown' | 'permitted'>;
  copies: Pick<Copies, 'removeEnded'>;
  isReference: (trial: Trial) => boolean;
  freezeReferences: () => Promise<void>;
  halt: AbortController;
}

/**
 * Keeps a run going when the controller crashes on a generated value. It ends the work under way, removes every object,
 * since one of them would crash the controller again, and restarts it.
 */
export class CrashRecovery {
  count = 0;
  /** Set by the work that wants a controller that hangs to be restarted, and called when it does. */
  onHang?: () => void;
  /** The last restart was for a hang, which shows too late to tell whose doing it was. */
  wasHang = false;
  #hangs = 0;
  #running = 0;
  /** How many are waiting to be alone, or are. */
  #wantAlone = 0;
  #isAlone = false;
  #recovery?: Promise<void>;
  #mayGoOn?: () => boolean;
  /** The spec that the controller was given last before its last crash. */
  #lastGiven?: Spec;

  constructor(private readonly deps: CrashRecoveryDeps) {}

  /** Call it when the controller has exited. Tells whether the run goes on, which it does only during this class's work. */
  takeExit(): boolean {
    const {trials, restarts, isReference, halt} = this.deps;
    if (this.#running === 0 || restarts.isDown || restarts.permitted.size > 0 || this.count === MOST_CRASHES)
      return false;
    if (this.#mayGoOn?.() === false) return false;
    this.count++;
    this.wasHang = false;
    const open = [...trials.opened].filter((trial) => !isReference(trial));
    const given = open.filter(({copy}) => copy.spec?.isGuess).sort((a, b) => b.actedAt - a.actedAt);
    this.#lastGiven = given[0]?.copy.spec;
    trials.interruption = new ControllerCrashed();
    for (const trial of open) trial.interruption = trials.interruption;
    this.#recovery = this.#recover()
      .catch((error: unknown) => halt.abort(error))
      .finally(() => (this.#recovery = undefined));
    return true;
  }

  /** Call it when the controller has stopped reacting to any object. */
  takeHang(): void {
    if (!this.onHang || this.#hangs === MOST_HANGS || this.#isAlone || !this.takeExit()) return;
    this.#hangs++;
    this.wasHang = true;
    this.onHang();
  }

  /**
   * Does the work beside other work. After a crash it is done again if `owns` is given and says that the spec that the
   * controller was given last is not this work's.
   */
  async beside<Result>(work: () => Promise<Result>, owns?: (spec: Spec) => boolean): Promise<Result | typeof CRASHED> {
    for (;;) {
      while (this.#wantAlone > 0 || this.#recovery)
        await until(this.deps.clock, () => this.#wantAlone === 0 && !this.#recovery);
      const result = await this.#attempt(work);
      const mayBeToBlame = this.wasHang || !owns || !this.#lastGiven || owns(this.#lastGiven);
      if (result !== CRASHED || mayBeToBlame) return result;
      // The work that is to blame goes first.
      await this.deps.clock.sleep(0);
    }
  }

  /** For work that is all there is. A crash ends the run, unless `mayGoOn` says otherwise at that moment. */
  survivingIf<Result>(mayGoOn: () => boolean, work: () => Promise<Result>): Promise<Result | typeof CRASHED> {
    this.#mayGoOn = mayGoOn;
    return this.#attempt(work).finally(() => (this.#mayGoOn = undefined));
  }

  /** While it runs no other work does, so a crash in one of its attempts is that attempt's doing. */
  async alone<Result>(work: (attempt: Attempt) => Promise<Result>): Promise<Result> {
    const isFree = (): boolean => !this.#isAlone && this.#running === 0 && !this.#recovery;
    this.#wantAlone++;
    while (!isFree()) await until(this.deps.clock, isFree);
    this.#isAlone = true;
    try {
      return await work((each) => this.#attempt(each));
    } finally {
      this.#isAlone = false;
      this.#wantAlone--;
    }
  }

  async #attempt<Result>(work: () => Promise<Result>): Promise<Result | typeof CRASHED> {
    const {count} = this;
    this.#running++;
    const result = await work()
      .catch((error: unknown): typeof CRASHED => {
        // A webhook goes down with the controller, so any request may have failed.
        if (this.count === count) throw error;
        return CRASHED;
      })
      .finally(() => this.#running--);
    if (this.count === count) return result;
    await this.#recovery;
    this.deps.halt.signal.throwIfAborted();
    return CRASHED;
  }

  async #recover(): Promise<void> {
    const {clock, trials, scheduler, restarts, copies, freezeReferences} = this.deps;
    await restarts.kill();
    await until(clock, () => {
      // Work that is waiting for its turn must get it, to end.
      for (const trial of trials.opened) scheduler.leave(trial);
      return this.#running === 0;
    });
    await freezeReferences();
    const {message: skipped, excused} = new ControllerCrashed();
    for (const trial of [...trials.opened]) await trials.close(trial, {skipped, excused});
    await copies.removeEnded();
    trials.interruption = undefined;
    await restarts.start(false);
  }
}
