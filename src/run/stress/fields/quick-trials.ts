import {clip} from '../../../model/lines.js';
import {nameOf} from '../../../model/object.js';
import type {Assessment} from '../../../judge/end-state/assess.js';
import {symptomOf} from '../../../judge/end-state/failure.js';
import {isInStatus} from '../../../judge/end-state/topmost.js';
import {until, type Clock} from '../../../process/clock.js';
import {isRefusal} from '../copies/copy.js';
import {briefly} from '../copies/server-dry-run.js';
import {UpdateDeclined} from '../copies/skipped.js';
import {create, update, wait, type Step} from '../plans/step.js';
import type {Diagnosis, Unusable} from '../references/diagnosis.js';
import {HEALTHY} from '../references/reference-pool.js';
import {FIELDS_SCENARIO} from '../scenarios/fields.js';
import {declinedUpdate, type References} from '../trials/checks.js';
import type {ControllerActivity} from '../trials/controller-activity.js';
import type {Pace} from '../trials/pace.js';
import type {Probes} from '../trials/probes.js';
import {NORMAL, type TrialScheduler} from '../trials/trial-scheduler.js';
import type {Trial} from '../trials/trial.js';
import type {Trials} from '../trials/trials.js';
import type {Wait, Waiter} from '../trials/waiter.js';
import type {Spec} from '../values/spec.js';

const LONGEST_REASON = 100;
/** A controller that has written nothing for this long has finished its first pass over an object. */
const PASS_OVER_MS = 600;

/** What kept a group of changes from passing. */
export interface Trouble {
  /** Text that may hold the name or the value of the field at fault. */
  evidence: string;
  /** Why the value is left out, if it is. */
  reason: string;
  /** Set where the controller seems to be at fault. It is the same for failures with one cause. */
  symptom?: string;
  /** And then, all the fields that differ. */
  where?: string;
}

const LATE_STATUS: Trouble = {
  evidence: '',
  reason: 'only its status was not as it should be, which fresh objects show too',
};

export const NOT_WANTED: Trouble = {evidence: '', reason: 'the budget had no time for it'};

interface QuickTrialsDeps {
  clock: Clock;
  trials: Pick<Trials, 'open' | 'close'>;
  scheduler: Pick<TrialScheduler, 'enter'>;
  waiter: Waiter;
  diagnosis: Diagnosis;
  probes: Pick<Probes, 'track'>;
  references: Pick<References, 'expectation'>;
  pace: Pick<Pace, 'quietMs' | 'isCongested'>;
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
  /** A fresh object's status has been behind its children, so an updated one's says nothing in so short a time. */
  #isStatusLate = false;

  constructor(private readonly deps: QuickTrialsDeps) {}

  /** Updates an object, and compares it with the references of `to`. Gives `NOT_WANTED` if that is so by the time of its turn. */
  async update(from: Spec, to: Spec, isWanted: () => boolean): Promise<Trouble | undefined> {
    const {trials, scheduler} = this.deps;
    this.count++;
    const trial = trials.open('scenario', oneUpdate(from, to), FIELDS_SCENARIO);
    await scheduler.enter(trial, NORMAL, true);
    if (!isWanted()) return this.#close(trial, NOT_WANTED, false).then(() => NOT_WANTED);
    const trouble = await this.#update(trial, from, to).catch(troubleOf);
    const ofValues = trouble === LATE_STATUS ? undefined : trouble;
    await this.#close(
      trial,
      trouble,
      ofValues?.symptom === undefined && ofValues !== undefined && (from.field ?? to.field) !== undefined,
    );
    return ofValues;
  }

  /** Tells what keeps a fresh object from becoming healthy. `isBrief`: it waits only for the controller's first pass. */
  async create(spec: Spec, isBrief = false): Promise<Trouble | undefined> {
    const {trials} = this.deps;
    const trial = trials.open('survey', [create(spec), wait('settled')]);
    const trouble = await this.#create(trial, spec, isBrief).catch(troubleOf);
    await this.#close(
      trial,
      trouble ?? {reason: 'it was only created'},
      trouble !== undefined && spec.field !== undefined,
    );
    return trouble;
  }

  #close(trial: Trial, trouble: Pick<Trouble, 'reason'> | undefined, dropsValue: boolean): Promise<void> {
    return this.deps.trials.close(trial, trouble && {skipped: trouble.reason, excused: !dropsValue, dropsValue});
  }

  get #soon(): Pick<Wait, 'tentative' | 'timeoutMs'> {
    const {pace, timeoutMs} = this.deps;
    return {tentative: true, timeoutMs: Math.min(timeoutMs, 2 * pace.quietMs)};
  }

  async #create(trial: Trial, spec: Spec, isBrief: boolean): Promise<Trouble | undefined> {
    const {clock, scheduler, probes, waiter, diagnosis, pace, timeoutMs} = this.deps;
    const problem = (): Unusable | undefined => diagnosis.problemBeyondStatus(trial, spec);
    const untilPassEnds = async (): Promise<void> => {
      const isOver = (): boolean => (trial.tree.outputAt === undefined ? trial.isQuiet : trial.idleMs > PASS_OVER_MS);
      await until(clock, () => trial.interruption !== undefined || isOver(), timeoutMs);
      if (trial.interruption) throw trial.interruption;
    };
    await scheduler.enter(trial, NORMAL, true);
    probes.track(trial);
    await trial.create(spec);
    await untilPassEnds();
    if (isBrief) return undefined;
    const hasStalled = (): boolean =>
      trial.tree.outputAt !== undefined && !pace.isCongested && trial.idleMs > 2 * pace.quietMs;
    const isHopeless = (): boolean =>
      trial.refusedWrite?.code === 422 || (hasStalled() && !trial.assess(HEALTHY).holds);
    const isHealthy = await waiter.waitFor(trial, {
      ...this.#soon,
      expected: () => HEALTHY,
      mustSettle: false,
      isHopeless,
    });
    if (isHealthy) await untilPassEnds();
    const isLate = !isHealthy && trial.awaitsOnlyStatus;
    this.#isStatusLate ||= isLate;
    if ((isHealthy || isLate) && !problem()) return undefined;
    return troubleIn(diagnosis.whyUnusable(trial, spec), spec);
  }

  async #update(trial: Trial, from: Spec, to: Spec): Promise<Trouble | undefined> {
    const {scheduler, waiter, references} = this.deps;
    const unusable = await this.#create(trial, from, false);
    if (unusable) return unusable;
    await scheduler.enter(trial, NORMAL, true);
    await trial.act('update', `once it is healthy, ${to.changeFrom(from)}`, () => trial.copy.update(to));
    const isLikeFresh = await waiter.waitFor(trial, {
      ...this.#soon,
      mustSettle: true,
      expected: () => references.expectation(to),
      declined: (assessment) => declinedUpdate(trial, assessment, [from, to]),
    });
    if (isLikeFresh) return undefined;
    const assessment = trial.assess(references.expectation(to));
    if (this.#isStatusLate && trial.awaitsOnlyStatus && !assessment.doubt && assessment.differences.every(isInStatus))
      return LATE_STATUS;
    const where = assessment.differences
      .map(({objectKey, pattern}) => `${objectKey} ${pattern}`)
      .sort()
      .join();
    const [evidence, excuse] = [evidenceOf(trial, assessment), this.#excuseFor(trial, assessment)];
    if (excuse !== undefined) return {evidence, reason: excuse};
    return {
      evidence,
      reason: 'it was run again, with fewer fields or the whole timeout',
      symptom: symptomOf(assessment),
      where,
    };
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

/** The spec's own text is taken out of the evidence, since it mentions every field. */
export function troubleIn({brief, message}: Unusable, spec: Spec): Trouble {
  return {evidence: message.replace(spec.toString(), ''), reason: brief};
}

/** Throws the error again unless it is about the values. */
function troubleOf(error: unknown): Trouble {
  if (error instanceof UpdateDeclined)
    return {
      evidence: error.evidence,
      reason: `the controller declines the update: ${clip(error.evidence, LONGEST_REASON)}`,
    };
  if (!isRefusal(error)) throw error;
  return {evidence: error.message, reason: `the server rejects it: ${briefly(error.message)}`};
}

function evidenceOf({refusedWrite}: Trial, {unfinished, differences}: Assessment): string {
  const wrong = differences.map(({path, expected, actual, subject}) => [
    path ?? nameOf(subject.source),
    expected,
    actual,
  ]);
  return JSON.stringify([refusedWrite?.rejection?.message, unfinished?.status.message, wrong]).replaceAll('\\n', ' ');
}
