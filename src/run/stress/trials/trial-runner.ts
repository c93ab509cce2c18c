import type {History} from '../../../model/history.js';
import {UserError} from '../../../model/user-error.js';
import type {Purpose} from '../../../model/trial.js';
import type {Judge} from '../../../judge/judge.js';
import {Unreachable} from '../../../kube/api-error.js';
import {until} from '../../../process/clock.js';
import {isRefusal, isWebhookDown} from '../copies/copy.js';
import {InvalidValue, Skipped} from '../copies/skipped.js';
import {WatchDown} from '../copies/watches.js';
import {restarts as needsRestart, specsIn, type Script} from '../plans/order.js';
import type {Step} from '../plans/step.js';
import {controlsOf} from './controls.js';
import {stuckSpecsIn} from '../plans/stuck-specs.js';
import {Interpreter, type InterpreterDeps} from './interpreter.js';
import type {Restarts} from './restarts.js';
import type {TrialFaults} from './trial-faults.js';
import type {Trial} from './trial.js';
import type {Outcome, Trials} from './trials.js';

/** A script that has been run. Its `steps` end at the last one that was taken. */
export interface TrialResult extends Script {
  trial: Trial;
  /** All its steps, taken or not. */
  planned: Step[];
  /** Set if it ended with no verdict. */
  skipped?: Skipped;
  /** Its fault found nothing to act on. */
  hadNoEffect: boolean;
  /** Its faults that found nothing to act on, the last or any other. */
  idleFaults: string[];
  /** Why it could not be finished. */
  abandoned?: string;
}

interface TrialRunnerDeps extends InterpreterDeps {
  /** Gives each trial its copy on the cluster, and reports it to the history and the judge. */
  trials: Pick<Trials, 'open' | 'close' | 'blockRestarts'>;
  history: Pick<History, 'append'>;
  judge: Pick<Judge, 'hasFailed' | 'needsControls'>;
  controller: Pick<Restarts, 'announce' | 'permitted' | 'isDown' | 'finish'>;
  faultsFor: (trial: Trial) => TrialFaults;
  timeoutMs: number;
  signal: AbortSignal;
}

export function whyAbandoned({message}: Error): string {
  return `A trial could not go on: ${message}`;
}

/** Runs a script as one trial, from its first step to its verdict. */
export class TrialRunner {
  constructor(private readonly deps: TrialRunnerDeps) {}

  /** If the judge can't tell whether a fault caused what the trial showed, its steps are then taken with no fault. */
  async run(script: Script): Promise<TrialResult> {
    const {scenario, steps, priority, shrinkTimeoutMs} = script;
    const result = await this.#runAs(shrinkTimeoutMs === undefined ? 'scenario' : 'shrink', script);
    for (const control of controlsOf(steps)) {
      if (!this.deps.judge.needsControls(result.trial.tree)) break;
      await this.#runAs('control', {scenario, steps: control, priority});
    }
    return result;
  }

  /** It stops at the first check that fails, or at the end of a fault that has made it fail. */
  async #runAs(purpose: Purpose, script: Script): Promise<TrialResult> {
    const {trials, history, judge, controller, faultsFor, clock, timeoutMs, signal} = this.deps;
    const {scenario, steps, priority, shrinkTimeoutMs} = script;
    const trial = trials.open(purpose, steps, scenario);
    const faults = faultsFor(trial);
    const interpreter = new Interpreter(
      this.deps,
      trial,
      faults,
      priority,
      shrinkTimeoutMs ?? timeoutMs,
      stuckSpecsIn(steps),
    );
    let taken = 0;
    let outcome: Outcome | undefined;
    let skipped: Skipped | undefined;
    trials.blockRestarts(trial);
    if (needsRestart(steps)) controller.announce(trial);
    try {
      for (const step of steps) {
        taken++;
        if (!(await interpreter.take(step)) || (step.do === 'end' && judge.hasFailed(trial.tree))) break;
      }
    } catch (thrown) {
      signal.throwIfAborted();
      // The server has been asked about each main field's values, but not about every mix of the others.
      const isUnchecked = specsIn(steps).some(({isGuess, changed}) => isGuess && changed.length > 1);
      const error = isUnchecked && isRefusal(thrown) ? new InvalidValue() : thrown;
      outcome = this.#outcomeOf(error);
      if (error instanceof Skipped) skipped = error;
      // A scenario gives only one reason, and a lost server may not be it.
      if (error instanceof Unreachable)
        history.append({type: 'limit', message: whyAbandoned(error), inconclusive: true});
    } finally {
      await faults.stop().catch(() => {});
    }
    const ofFaults = outcome ? {} : faults.record();
    await trials.close(trial, outcome ?? ofFaults);
    // If it ended while the controller was down, the next trial must wait until the controller is back.
    if (controller.permitted.has(trial)) await until(clock, () => !controller.isDown);
    controller.finish(trial);
    return {
      ...script,
      steps: steps.slice(0, taken),
      planned: steps,
      trial,
      skipped,
      idleFaults: faults.withoutEffect,
      abandoned: outcome?.abandoned,
      hadNoEffect: ofFaults.skipped !== undefined,
    };
  }

  /** Throws the error again unless it ends only this trial. */
  #outcomeOf(error: unknown): Outcome {
    if (error instanceof Skipped) return {skipped: error.message, unmet: error.unmet, excused: error.excused};
    if (isWebhookDown(error) && this.deps.controller.isDown)
      return {skipped: 'its admission webhook refuses writes while it is stopped'};
    if (error instanceof UserError || error instanceof WatchDown) return {abandoned: whyAbandoned(error)};
    throw error;
  }
}
