import {clip} from '../../../model/lines.js';
import {nameOf} from '../../../model/object.js';
import type {Assessment} from '../../../judge/end-state/assess.js';
import {symptomOf} from '../../../judge/end-state/failure.js';
import {until, type Clock} from '../../../process/clock.js';
import {isRefusal} from '../copies/copy.js';
import {briefly} from '../copies/server-dry-run.js';
import {UpdateDeclined} from '../copies/skipped.js';
import {create, update, wait, type Step} from '../plans/step.js';
import {HEALTHY} from '../references/reference-pool.js';
import {declinedUpdate, type References} from '../trials/checks.js';
import type {ControllerActivity} from '../trials/controller-activity.js';
import type {Pace} from '../trials/pace.js';
import type {Probes} from '../trials/probes.js';
import {NORMAL, type TrialScheduler} from '../trials/trial-scheduler.js';
import type {Trial} from '../trials/trial.js';
import type {Trials} from '../trials/trials.js';
import type {Waiter} from '../trials/waiter.js';
import type {Spec} from '../values/spec.js';

export const FIELDS_SCENARIO = 'fields';
const LONGEST_REASON = 100;
/** A controller that has written nothing for this long has finished its first pass over an object. */
const PASS_OVER_MS = 600;

/** What kept a group of changes from passing. */
export interface Trouble {
  /** Text that may hold the name or the value of the field at fault. */
  evidence: string;
  /** Why the value can't be used. Absent if the controller seems to be at fault. */
  reason?: string;
  /** Where it seems to be, the same for failures with one cause. */
  symptom?: string;
}

interface QuickTrialsDeps {
  clock: Clock;
  trials: Pick<Trials, 'open' | 'close'>;
  scheduler: Pick<TrialScheduler, 'enter'>;
  waiter: Waiter;
  probes: Pick<Probes, 'track'>;
  references: References;
  pace: Pick<Pace, 'quietMs' | 'alone'>;
  activity: Pick<ControllerActivity, 'applicationWait'>;
  timeoutMs: number;
}

/** One update to a settled object. Its first spec has no references, so it only has to become healthy. */
export function oneUpdate(from: Spec, to: Spec): Step[] {
  return [create(from), wait('healthy'), update(to), wait('settled')];
}

/** Trials that wait far less than the timeout. They can pass, and can show what to try in full, but never fail. */
export class QuickTrials {
  /** How many updates it has begun. */
  count = 0;

  constructor(private readonly deps: QuickTrialsDeps) {}

  /** Updates an object, and compares it with the references of `to`. `walked` is the spec to look for counters with. */
  async update(from: Spec, to: Spec, walked: Spec): Promise<Trouble | undefined> {
    const {trials} = this.deps;
    this.count++;
    const trial = trials.open('scenario', oneUpdate(from, to), FIELDS_SCENARIO);
    const trouble = await this.#update(trial, from, to, walked).catch((error: unknown): Trouble => {
      if (error instanceof UpdateDeclined)
        return {evidence: error.evidence, reason: `the controller declines the update: ${clip(error.evidence, LONGEST_REASON)}`};
      if (!isRefusal(error)) throw error;
      return {evidence: error.message, reason: `the server rejects the update: ${briefly(error.message)}`};
    });
    const dropsValue = trouble?.reason !== undefined && (from.field ?? to.field) !== undefined;
    const skipped = trouble && (trouble.reason ?? 'it was run again with fewer fields, or with the whole timeout');
    await trials.close(trial, trouble && {skipped, excused: !dropsValue, dropsValue});
    return trouble;
  }

  /** Has the controller make one pass over a fresh object, to see whether it survives that. */
  async show(spec: Spec): Promise<void> {
    const {clock, trials, timeoutMs} = this.deps;
    const trial = trials.open('survey', [create(spec), wait('settled')]);
    await this.#create(trial, spec).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
    });
    const isOver = (): boolean => trial.isQuiet || (trial.tree.outputAt !== undefined && trial.idleMs > PASS_OVER_MS);
    await until(clock, () => trial.interruption !== undefined || isOver(), timeoutMs);
    if (trial.interruption) throw trial.interruption;
    await trials.close(trial, {skipped: 'it was only shown to the controller', excused: true});
  }

  async #create(trial: Trial, spec: Spec): Promise<void> {
    const {scheduler, probes} = this.deps;
    await scheduler.enter(trial, NORMAL, true);
    probes.track(trial);
    await trial.create(spec);
  }

  async #update(trial: Trial, from: Spec, to: Spec, walked: Spec): Promise<Trouble | undefined> {
    const {scheduler, waiter, references, pace, timeoutMs} = this.deps;
    const soonMs = Math.min(timeoutMs, 2 * pace.quietMs + pace.alone.healthyMs);
    const how = {mustSettle: true, tentative: true, timeoutMs: soonMs};
    await this.#create(trial, from);
    if (!(await waiter.waitFor(trial, {...how, expected: () => HEALTHY})))
      return {evidence: evidenceOf(trial, trial.assess(HEALTHY)), reason: 'no healthy object could be made to update'};
    await scheduler.enter(trial, NORMAL, true);
    await trial.act('update', `once it is healthy, ${to.changeFrom(from)}`, () => trial.copy.update(to));
    const isLikeFresh = await waiter.waitFor(trial, {
      ...how,
      expected: () => references.expectation(to),
      declined: (assessment) => declinedUpdate(trial, assessment, [from, to]),
      confirm: (assessment) => references.confirm(to, assessment, [walked]),
    });
    if (isLikeFresh) return undefined;
    const assessment = trial.assess(references.expectation(to));
    return {evidence: evidenceOf(trial, assessment), reason: this.#excuseFor(trial, assessment), symptom: symptomOf(assessment)};
  }

  #excuseFor(trial: Trial, {unfinished, differences, skipReason, doubt}: Assessment): string | undefined {
    const {copy, tree, refusedWrite} = trial;
    if (refusedWrite?.code === 422 && unfinished?.member.role === 'target')
      return `the server refuses the update to ${refusedWrite.resource}, and the status says so`;
    if (this.deps.activity.applicationWait(copy, tree.inputAt ?? 0, unfinished?.status ?? trial.status) !== undefined)
      return 'the controller waits for its application after the update';
    const filled = differences.find(({subject, segments}) => subject.role === 'target' && segments[0] === 'spec');
    if (filled) return `${filled.path} is filled in differently on an update`;
    return skipReason ?? (doubt && 'fresh objects with it are not alike');
  }
}

function evidenceOf({refusedWrite}: Trial, {unfinished, differences}: Assessment): string {
  const wrong = differences.map(({path, expected, actual, subject}) => [path ?? nameOf(subject.source), expected, actual]);
  return JSON.stringify([refusedWrite?.rejection?.message, unfinished?.status.message, wrong]).replaceAll('\\n', ' ');
}
