import type {History} from '../../../model/history.js';
import type {Settings} from '../../../model/settings.js';
import type {KubeObject} from '../../../model/object.js';
import {until, type Clock} from '../../../process/clock.js';
import type {Faults} from '../../../tap/faults.js';
import type {Attribution} from '../copies/attribution.js';
import type {Copies} from '../copies/copies.js';
import type {FaultContext, Mode} from '../faults/fault.js';
import {kindOf, type Fault} from '../faults/index.js';
import type {Survey} from '../scenarios/scenario.js';
import type {Pace} from './pace.js';
import type {Restarts} from './restarts.js';
import {leaveMode, NORMAL, type TrialScheduler} from './trial-scheduler.js';
import type {Trial} from './trial.js';
import type {Upgrades} from './upgrades.js';

const POLL_MS = 10;

interface TrialFaultsDeps {
  tap?: Faults;
  crash: FaultContext['controller']['crash'];
  settings: Pick<Settings, 'timeoutMs' | 'recheckMs'>;
  restarts: Pick<
    Restarts,
    'offline' | 'stale' | 'permit' | 'finish' | 'kill' | 'start' | 'expectSilence' | 'olderStart'
  >;
  upgrades: Pick<Upgrades, 'arm'>;
  survey: Pick<Survey, 'watched' | 'fixedNames'>;
  attribution: Pick<Attribution, 'ofWrite'>;
  copies: Pick<Copies, 'lastWriteAt'>;
  pace: Pick<Pace, 'quietMs' | 'lagMs'>;
  scheduler: Pick<TrialScheduler, 'leave' | 'modeChanges'>;
  history: Pick<History, 'append'>;
  clock: Clock;
}

interface InjectedFault {
  fault: Fault;
  /** How many events, writes or restarts it has affected. */
  effects: number;
  beforeEnd?: () => Promise<void>;
  /** Absent once it has been stopped. */
  stop?: () => Promise<void> | void;
}

/** The faults that one trial has injected. */
export class TrialFaults {
  readonly #injected: InjectedFault[] = [];
  #mode = NORMAL;
  #earlier: FaultContext['earlier'];
  /** The older state that the controller is to start onto, in words. */
  #startsOnto?: string;

  constructor(
    private readonly deps: TrialFaultsDeps,
    private readonly trial: Trial,
  ) {}

  /** The mode that the trial's next step must be taken in. */
  get mode(): Mode {
    return this.#mode;
  }

  get withoutEffect(): string[] {
    return this.#injected.filter(({effects}) => effects === 0).map(({fault}) => fault.fault);
  }

  /** Notes a state of the target that a step is leaving behind, for a later fault to show again. */
  noteEarlier(target: KubeObject | undefined, text: string): void {
    const version = target?.metadata.resourceVersion;
    this.#earlier = version === undefined ? undefined : {version, text};
  }

  /** Waits until the fault may be injected. Gives the step's text, and what to call once it is the trial's turn. */
  async prepare(fault: Fault): Promise<{text: string; inject: () => void}> {
    const kind = kindOf(fault);
    const armed = kind.arm(fault, this.#context());
    if (kind.restarts) await this.deps.restarts.permit(this.trial, kind.keepsRunning ? armed.mode?.name : undefined);
    this.#mode = armed.mode ?? this.#mode;
    const inject = (): void => {
      const injected: InjectedFault = {fault, effects: 0, beforeEnd: armed.beforeEnd};
      this.#injected.push(injected);
      injected.stop = armed.begin(() => injected.effects++);
    };
    return {text: armed.text, inject};
  }

  /** Waits until every fault has taken effect, or the controller has nothing more to do for the trial. */
  async waitForEffects(timeoutMs: number): Promise<void> {
    const isOver = (): boolean => this.#injected.every(({effects}) => effects > 0) || this.#isTrialDone(timeoutMs);
    await until(this.deps.clock, isOver, timeoutMs, POLL_MS);
  }

  /** The `end` step: stops every fault, and waits until the controller is back to normal. */
  async end(): Promise<void> {
    const {restarts, scheduler, clock} = this.deps;
    const {trial} = this;
    for (const {stop, beforeEnd} of this.#injected) if (stop) await beforeEnd?.();
    const wasOffline = this.#mode === restarts.offline || this.#mode === restarts.stale;
    // A kill must not come after its mode has ended. Other faults are stopped last, since a held watch shows what it hid
    // only when it is released.
    if (this.#injected.some(({fault}) => kindOf(fault).restarts && !kindOf(fault).keepsRunning)) await this.stop();
    if (wasOffline) await this.#recordStart();
    if (this.#mode !== NORMAL) await leaveMode(scheduler, clock, trial);
    this.#mode = NORMAL;
    await this.stop();
    restarts.finish(trial);
    trial.actedAt = clock.now();
  }

  /** Stops the part of each fault that is this trial's own. */
  async stop(): Promise<void> {
    for (const each of this.#injected) {
      const {stop} = each;
      each.stop = undefined;
      await stop?.();
    }
  }

  /** A trial whose fault had nothing to act on is skipped, never passed. Of two faults, the last one counts. */
  record(): {skipped?: string} {
    const last = this.#injected.at(-1);
    if (!last) return {};
    const {fault, effects} = last;
    this.deps.history.append({type: 'fault', trial: this.trial.copy.id, fault: fault.fault, effects});
    return effects > 0 ? {} : {skipped: 'the fault found nothing to act on'};
  }

  #recordStart(): Promise<void> {
    const onto = this.#startsOnto;
    this.#startsOnto = undefined;
    if (onto === undefined) return this.trial.act('start', 'start the controller', () => {});
    return this.trial.act('start-behind', `start the controller, on an API server that still shows ${onto}`, () => {});
  }

  /** Silence before any reaction may only be a backlog. */
  #isTrialDone(timeoutMs: number): boolean {
    const {isQuiet, idleMs, tree} = this.trial;
    const {clock, copies, pace} = this.deps;
    const isBusy = clock.now() - copies.lastWriteAt < 2 * pace.quietMs;
    return isQuiet && (tree.reactedAt !== undefined || (idleMs > timeoutMs / 2 && !isBusy));
  }

  #context(): FaultContext {
    const {trial} = this;
    const {tap, restarts, survey, attribution, pace, clock, crash, history, settings} = this.deps;
    return {
      copy: trial.copy,
      tap,
      watched: survey.watched,
      fixedNames: survey.fixedNames,
      isOwn: (request) => attribution.ofWrite(request) === trial.copy,
      earlier: this.#earlier,
      controller: {
        offline: restarts.offline,
        crash,
        stale: restarts.stale,
        kill: () => restarts.kill(),
        start: () => restarts.start(),
        startOnto: (text, state) => {
          this.#startsOnto = text;
          if (tap) restarts.olderStart.add({trial, tap, state});
        },
        expectSilence: () => restarts.expectSilence(trial),
      },
      armOldVersion: () => this.deps.upgrades.arm(trial),
      setLag: (ms) => (pace.lagMs = ms),
      noteRead: (read) => void history.append({type: 'read', trial: trial.copy.id, ...read}),
      patienceMs: settings.recheckMs ?? settings.timeoutMs,
      clock,
      sleep: (ms) => clock.sleep(ms),
    };
  }
}
