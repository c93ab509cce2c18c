import type {History} from '../../model/history.js';
import type {Settings} from '../../model/settings.js';
import type {Judge} from '../../judge/judge.js';
import type {Clock} from '../../process/clock.js';
import type {Tap} from '../../tap/tap.js';
import type {Attribution} from './copies/attribution.js';
import type {Copies} from './copies/copies.js';
import type {Watches} from './copies/watches.js';
import type {ExitHandling} from './halt-on-trouble.js';
import {SharedCrash} from './faults/shared-crash.js';
import type {Outline} from './outline.js';
import type {Budget} from './plans/budget.js';
import {whyEditIsUnsafe} from './reach/children.js';
import type {Surroundings} from './reach/separate.js';
import {Diagnosis} from './references/diagnosis.js';
import {ReferenceMaker} from './references/reference-maker.js';
import {ReferencePool} from './references/reference-pool.js';
import {referencesOf} from './references/references.js';
import {Walks} from './references/walks.js';
import type {Survey} from './scenarios/scenario.js';
import {Checks, type References} from './trials/checks.js';
import type {ControllerActivity} from './trials/controller-activity.js';
import type {ControllerHandle} from './trials/controller-handle.js';
import {CrashRecovery} from './trials/crash-recovery.js';
import {Dispatcher} from './trials/dispatcher.js';
import {DriftCheck} from './trials/drift.js';
import {outOfTimeTest} from './trials/out-of-time.js';
import {Pace} from './trials/pace.js';
import {Probes} from './trials/probes.js';
import type {Refusals} from './trials/refusals.js';
import {Restarts} from './trials/restarts.js';
import type {Suspects} from './trials/suspects.js';
import {TrialFaults} from './trials/trial-faults.js';
import {TrialRunner} from './trials/trial-runner.js';
import {TrialScheduler} from './trials/trial-scheduler.js';
import {Trials} from './trials/trials.js';
import {Upgrades} from './trials/upgrades.js';
import {Uptime} from './trials/uptime.js';
import {Waiter} from './trials/waiter.js';

/** What the run provides for one target. Only the wiring sees all of it. */
export interface TargetInputs {
  copies: Copies;
  watches: Watches;
  attribution: Attribution;
  /** Absent if the run has no way to stop the controller. */
  controller?: ControllerHandle;
  tap?: Pick<Tap, 'faults' | 'watched'>;
  refusals?: Refusals;
  activity: ControllerActivity;
  /** Its sleeps end when the run is halted. */
  clock: Clock;
  history: History;
  judge: Judge;
  settings: Settings;
  budget: Budget;
  suspects: Suspects;
  collectsGarbage: boolean;
  isSandbox: boolean;
  /** Set where the cluster holds objects of the user's. */
  surroundings?: Surroundings;
  exits: ExitHandling;
  /** Aborting it ends every trial. Its reason is what they throw. */
  halt: AbortController;
}

export interface Wired {
  pace: Pace;
  scheduler: TrialScheduler;
  trials: Trials;
  probes: Probes;
  pool: ReferencePool;
  maker: ReferenceMaker;
  walks: Walks;
  references: References;
  restarts: Restarts;
  waiter: Waiter;
  diagnosis: Diagnosis;
  crashes: CrashRecovery;
  /** Scripts can be run only once the controller has been surveyed. */
  dispatcherFor: (survey: Survey) => Dispatcher;
}

/** Constructs the objects that run one target's trials, and gives each what it uses. */
export function wireTarget(inputs: TargetInputs, {base, variants, planBasis}: Outline): Wired {
  const {copies, watches, attribution, controller, tap, refusals, activity, clock} = inputs;
  const {history, judge, settings, budget, suspects, collectsGarbage, isSandbox, surroundings, halt} = inputs;
  const {timeoutMs} = settings;
  const {signal} = halt;

  const uptime = new Uptime();
  const pace = new Pace(settings.quietMs, timeoutMs);
  const scheduler = new TrialScheduler(pace.acting, (error) => halt.abort(error));
  const trials = new Trials({
    clock,
    history,
    judge,
    copies,
    watches,
    pace,
    scheduler,
    uptime,
    refusals,
    planBasis,
    signal,
  });
  const probes = new Probes(
    {clock, trials, copies, pace, uptime, timeoutMs, hasTap: tap !== undefined, onHang: () => crashes.takeHang(), halt},
    base,
    variants.filter(({isGuess}) => !isGuess),
  );
  const isOutOfTime = outOfTimeTest(budget, judge, settings.policy);
  const waiter = new Waiter({
    clock,
    history,
    settings,
    pace,
    scheduler,
    suspects,
    probes,
    uptime,
    watches,
    activity,
    refusals,
    isOutOfTime,
    halt,
  });

  const pool = new ReferencePool({trials, pace, uptime, timeoutMs});
  const diagnosis = new Diagnosis({activity, clock, isSandbox});
  const maker = new ReferenceMaker({
    pool,
    diagnosis,
    clock,
    trials,
    scheduler,
    waiter,
    probes,
    copies,
    pace,
    uptime,
    activity,
    timeoutMs,
    isOutOfTime,
    halt,
  });
  const walks = new Walks({trials, scheduler, waiter}, base);
  const references = referencesOf({pool, maker, walks, copies}, base);
  const restarts = new Restarts({
    handle: controller,
    uptime,
    clock,
    history,
    trials,
    scheduler,
    probes,
    copies,
    pace,
    freezeReferences: () => pool.freeze(),
    timeoutMs,
    halt,
  });
  const upgrades = new Upgrades({handle: controller, restarts, uptime, pool, pace, clock, history, judge, settings});

  const crashes: CrashRecovery = new CrashRecovery({
    scheduler,
    clock,
    trials,
    restarts,
    copies,
    isReference: (trial) => pool.openTrials.includes(trial),
    freezeReferences: () => pool.freeze(),
    halt,
  });
  inputs.exits.survives = () => crashes.takeExit();

  const dispatcherFor = (survey: Survey): Dispatcher => {
    const crash = new SharedCrash(restarts);
    const faults = {
      tap: tap?.faults,
      crash,
      settings,
      restarts,
      upgrades,
      survey,
      attribution,
      copies,
      pace,
      scheduler,
      history,
      clock,
    };
    const runner = new TrialRunner({
      trials,
      history,
      judge,
      controller: restarts,
      faultsFor: (trial) => new TrialFaults(faults, trial),
      clock,
      checks: new Checks({waiter, references, spared: survey.spared, collectsGarbage}),
      drift: new DriftCheck({
        clock,
        waiter,
        references,
        restarts,
        scheduler,
        pace,
        settings,
        fixedNames: survey.fixedNames,
        whyEditIsUnsafe: surroundings && ((...edit) => whyEditIsUnsafe(...edit, surroundings)),
      }),
      scheduler,
      probes,
      pace,
      budget,
      timeoutMs,
      signal,
    });
    return new Dispatcher({runner, clock, scheduler, copies, restarts, suspects, budget, settings, halt});
  };
  return {
    pace,
    scheduler,
    trials,
    probes,
    pool,
    maker,
    walks,
    references,
    restarts,
    waiter,
    diagnosis,
    crashes,
    dispatcherFor,
  };
}
