import type {Expectation} from '../../../model/trial.js';
import {until, type Clock} from '../../../process/clock.js';
import type {Copies} from '../copies/copies.js';
import {InvalidValue, OutOfTime, Skipped} from '../copies/skipped.js';
import {create} from '../plans/step.js';
import type {ControllerActivity} from '../trials/controller-activity.js';
import {drain} from '../trials/drain.js';
import type {Pace} from '../trials/pace.js';
import type {Probes} from '../trials/probes.js';
import {NORMAL, type TrialScheduler} from '../trials/trial-scheduler.js';
import type {Trial} from '../trials/trial.js';
import type {Outcome, Trials} from '../trials/trials.js';
import type {Uptime} from '../trials/uptime.js';
import type {Wait, Waiter} from '../trials/waiter.js';
import type {Spec} from '../values/spec.js';
import type {Diagnosis, Unusable} from './diagnosis.js';
import {HEALTHY, type ReferencePool} from './reference-pool.js';

/** With this many more, a field that is one of two values by chance is the same in all references 1 time in 32. */
const FURTHER = 4;
const REFERENCES = 2;
/** No further references can be made beside a serial trial, so more are made at the start. */
const SERIAL_REFERENCES = 4;
const MOST_LATE = 4;
const UNUSABLE_VALUE: Outcome = {skipped: new InvalidValue().message};

interface ReferenceMakerDeps {
  pool: ReferencePool;
  diagnosis: Diagnosis;
  clock: Clock;
  trials: Pick<Trials, 'open' | 'close' | 'blockRestarts' | 'allowRestarts'>;
  scheduler: Pick<TrialScheduler, 'enter'>;
  waiter: Waiter;
  probes: Pick<Probes, 'track' | 'findWorkingSpec'>;
  copies: Pick<Copies, 'isSerial' | 'lastWriteAt'>;
  pace: Pick<Pace, 'quietMs' | 'congestedMs' | 'alone'>;
  uptime: Pick<Uptime, 'since'>;
  activity: Pick<ControllerActivity, 'noteReference'>;
  timeoutMs: number;
  /** Whether the budget is spent and the run has failed already. */
  isOutOfTime: () => boolean;
  halt: AbortController;
}

/** Creates fresh objects, and puts those that become healthy and quiet in the pool of references. */
export class ReferenceMaker {
  readonly #further = new Map<Spec, Promise<unknown>>();
  /** The specs for which the controller rightly does nothing. */
  readonly #silent = new Set<Spec>();
  /** The fresh objects that were not healthy soon, and are being given the whole timeout. */
  readonly #late = new Set<Trial>();
  /** When the first fresh object was created that was unhealthy while another with its spec was healthy. */
  #firstUnhealthyAt = Infinity;
  /** When the last healthy one was created. */
  #lastHealthyAt = -Infinity;
  /** A fresh object has said that it was healthy only long after its children were, as a status on a timer does. */
  #hasHadLateStatus = false;

  constructor(private readonly deps: ReferenceMakerDeps) {}

  /** How many references a spec needs. */
  get needed(): number {
    return this.deps.copies.isSerial ? SERIAL_REFERENCES : REFERENCES;
  }

  /** Creates a fresh object, when the controller has room for it. Pass it to `add`. */
  async createFresh(spec: Spec): Promise<Trial> {
    const {trials, scheduler, probes} = this.deps;
    const trial = trials.open('reference', [create(spec)]);
    await scheduler.enter(trial, NORMAL, true);
    if (!this.#silent.has(spec)) probes.track(trial);
    await trial.create(spec);
    return trial;
  }

  /** Makes `count` more references, beginning with `first` if it is given. Says why if the spec is left with none. */
  async add(spec: Spec, count: number, first?: Trial): Promise<Unusable | undefined> {
    const {pool, diagnosis, clock, trials, probes, copies, halt} = this.deps;
    if (copies.isSerial) return this.#addSerially(spec, count, first);
    const late = await this.#tryFresh(spec, count, first);
    const stateOf = (trial: Trial): string | undefined => trial.assess(HEALTHY).unfinished?.status.state;
    const isUnhealthy = late.some((trial) => ['progressing', 'stalled'].includes(stateOf(trial) ?? ''));
    if (isUnhealthy) late.push(...(await this.#tryAgain(spec, late)));
    if (late.length === 0) return undefined;
    const refused = late.filter((trial) => diagnosis.problemBeyondStatus(trial, spec));
    const isLost =
      pool.sizeOf(spec) === 0 && !(this.#hasHadLateStatus && late.every(({awaitsOnlyStatus}) => awaitsOnlyStatus));
    if (spec.isGuess && !this.#further.has(spec) && (isLost || refused.length > 0))
      return this.#drop([...new Set([...refused, ...late])], spec);
    // A few are enough to show that fresh objects differ by chance. More would only delay the restarts.
    const surplus = pool.sizeOf(spec) > 0 ? late.splice(Math.max(0, MOST_LATE - this.#late.size)) : [];
    for (const trial of surplus)
      await trials.close(trial, {skipped: 'others like it are being watched', excused: true});
    const isSilent = pool.sizeOf(spec) === 0 && late.every((trial) => stateOf(trial) === 'silent');
    if (isSilent && (await probes.findWorkingSpec(this.#soonMs))) this.#silent.add(spec);
    let unusable: Unusable | undefined;
    for (const trial of late) {
      this.#late.add(trial);
      this.#admitWithinTimeout(trial, spec, late)
        .then((why) => (unusable ??= why))
        .catch((error: unknown) => halt.abort(error))
        .finally(() => this.#late.delete(trial));
    }
    // Where none was healthy in time, they may all be merely slow, and two are needed to tell noise from a difference.
    const needed = pool.sizeOf(spec) > 0 && isUnhealthy ? 1 : 2;
    await until(clock, () => pool.sizeOf(spec) >= needed || !late.some((trial) => this.#late.has(trial)));
    return pool.sizeOf(spec) > 0 ? undefined : unusable;
  }

  /** Makes further references, once for each spec, to rule out chance as the cause of a difference. */
  addFurther(spec: Spec): Promise<unknown> {
    const added =
      this.#further.get(spec) ??
      this.add(spec, FURTHER).catch((error: unknown) => {
        this.#further.delete(spec);
        throw error;
      });
    this.#further.set(spec, added);
    return added;
  }

  /** Drops a generated value if a problem has shown since its fresh objects seemed to settle. */
  async recheck(spec: Spec): Promise<Unusable | undefined> {
    const {pool, diagnosis} = this.deps;
    const open = pool.trialsOf(spec).filter(({tree}) => !tree.closed);
    const refused = spec.isGuess ? open.filter((trial) => diagnosis.problemBeyondStatus(trial, spec)) : [];
    return refused.length > 0 ? this.#drop(refused, spec) : undefined;
  }

  /** Waits for the verdict on each fresh object that is late, and then removes the references. */
  async finish(): Promise<void> {
    const {clock, pool, timeoutMs, isOutOfTime} = this.deps;
    await until(clock, () => this.#late.size === 0 || isOutOfTime());
    for (const trial of this.#late) trial.interruption ??= new OutOfTime();
    await until(clock, () => this.#late.size === 0);
    // A short run, such as one plan's, would otherwise end before a failing write can be seen to be stuck.
    const isUndecided = (trial: Trial): boolean => clock.now() < trial.createdAt + timeoutMs && trial.isRetryingWrite;
    await until(clock, () => !pool.openTrials.some(isUndecided) || isOutOfTime());
    await pool.freeze();
  }

  /** If only the first objects are healthy, that may be no chance: they may have used up what the rest need. */
  get #isHealthyByChance(): boolean {
    return this.#lastHealthyAt > this.#firstUnhealthyAt;
  }

  /** How long a fresh object may be quiet and unhealthy before others are tried. */
  get #soonMs(): number {
    const {pace, timeoutMs} = this.deps;
    return Math.min(timeoutMs, 3 * pace.quietMs + 3 * pace.alone.healthyMs);
  }

  /** Gives those that did not soon become references. They are still open. */
  async #tryFresh(spec: Spec, count: number, first?: Trial): Promise<Trial[]> {
    const tries = Array.from({length: count}, async (_, index) => {
      const trial = (index === 0 ? first : undefined) ?? (await this.createFresh(spec));
      return (await this.#admitSoon(trial, spec)) ? [] : [trial];
    });
    return (await Promise.all(tries)).flat();
  }

  /** While the controller is busy with other objects, this one's silence may only be a wait for its next turn. */
  async #admitSoon(trial: Trial, spec: Spec): Promise<boolean> {
    const {diagnosis, clock, pace, copies, timeoutMs} = this.deps;
    const how = {timeoutMs: this.#soonMs, tentative: true};
    if (await this.#admit(trial, spec, how)) return true;
    if (!spec.isGuess || this.#isHealthyByChance || diagnosis.problemBeyondStatus(trial, spec)) return false;
    const {quietSince} = trial.tree;
    await drain(clock, pace, copies, timeoutMs);
    return trial.tree.quietSince !== quietSince && this.#admit(trial, spec, how);
  }

  /** Fresh objects may be unhealthy by chance. The user's own spec gets the whole timeout to show that. */
  async #tryAgain(spec: Spec, late: Trial[]): Promise<Trial[]> {
    const {pool, diagnosis, clock, timeoutMs} = this.deps;
    const deadline = Math.min(...late.map(({createdAt}) => createdAt)) + timeoutMs;
    const more: Trial[] = [];
    const isWanted = (round: number): boolean => {
      if (pool.sizeOf(spec) >= 2 || late.some((trial) => diagnosis.problemBeyondStatus(trial, spec))) return false;
      // They were only slow, and more would make them slower.
      if ([...late, ...more].some((trial) => trial.assess(HEALTHY).holds)) return false;
      const mayBeChance = this.#isHealthyByChance || late.some(({awaitsOnlyStatus}) => awaitsOnlyStatus);
      if (spec.isGuess) return round === 0 && (mayBeChance || pool.sizeOf(spec) > 0);
      return round === 0 || clock.now() < deadline;
    };
    for (let round = 0; isWanted(round); round++) more.push(...(await this.#tryFresh(spec, 2)));
    if (pool.sizeOf(spec) > 0)
      this.#firstUnhealthyAt = Math.min(this.#firstUnhealthyAt, ...late.map(({createdAt}) => createdAt));
    return more;
  }

  async #addSerially(spec: Spec, count: number, first?: Trial): Promise<Unusable | undefined> {
    for (let made = 0; made < count; made++) {
      const trial = (made === 0 ? first : undefined) ?? (await this.createFresh(spec));
      let unusable: Unusable | undefined;
      if (!spec.isGuess) unusable = await this.#admitWithinTimeout(trial, spec);
      else if (!(await this.#admitSoon(trial, spec))) unusable = await this.#drop([trial], spec);
      await this.deps.trials.close(trial);
      if (unusable) return unusable;
    }
    return undefined;
  }

  /** Closes these fresh objects and the spec's references, and says what was wrong with the first. */
  async #drop(failed: Trial[], spec: Spec): Promise<Unusable | undefined> {
    const {pool, diagnosis, trials} = this.deps;
    const [unusable] = failed.map((trial) => diagnosis.whyUnusable(trial, spec));
    const admitted = pool.trialsOf(spec);
    pool.remove(spec);
    // With several values in it, there is no telling which one is at fault.
    const outcome = {...UNUSABLE_VALUE, excused: spec.field ? undefined : true};
    for (const trial of [...failed, ...admitted]) await trials.close(trial, outcome);
    return unusable;
  }

  /** Gives a fresh object the whole timeout. No restart comes meanwhile, since that could repair it. */
  async #admitWithinTimeout(trial: Trial, spec: Spec, others: Trial[] = []): Promise<Unusable | undefined> {
    const {pool, diagnosis, trials, uptime} = this.deps;
    let outcome: Outcome | undefined;
    if (uptime.since <= trial.createdAt) trials.blockRestarts(trial);
    try {
      const {awaitsOnlyStatus} = trial;
      if (await this.#admit(trial, spec)) {
        this.#hasHadLateStatus ||= awaitsOnlyStatus;
        return void trials.allowRestarts(trial);
      }
      if (spec.isGuess && diagnosis.problemBeyondStatus(trial, spec)) outcome = UNUSABLE_VALUE;
    } catch (error) {
      if (!(error instanceof Skipped)) throw error;
      outcome = {skipped: error.message, excused: true};
      // With none healthy, the others are waiting for the same thing.
      if (pool.sizeOf(spec) === 0) for (const other of others) other.interruption = error;
    }
    const unusable = diagnosis.whyUnusable(trial, spec);
    await trials.close(trial, outcome);
    return unusable;
  }

  /** Makes it a reference once it is healthy and quiet, and the controller's writes for it have been accepted. */
  async #admit(trial: Trial, spec: Spec, how: Pick<Wait, 'timeoutMs' | 'tentative'> = {}): Promise<boolean> {
    const {pool, diagnosis, clock, waiter, activity, timeoutMs} = this.deps;
    const expected = (): Expectation => ({
      state: 'healthy',
      othersHealthy: (pool.sizeOf(spec) > 0 && this.#isHealthyByChance) || undefined,
      noOutput: this.#silent.has(spec) || undefined,
    });
    if (!(await waiter.waitFor(trial, {expected, mustSettle: true, measure: true, ...how}))) return false;
    const isClear = (): boolean => diagnosis.problemBeyondStatus(trial, spec) === undefined;
    // A refusal may be temporary, as while a new role takes effect. It counts only if it lasts for the whole timeout.
    if (!isClear()) {
      if (how.tentative || !(await until(clock, isClear, trial.createdAt + timeoutMs - clock.now()))) return false;
      return this.#admit(trial, spec);
    }
    pool.add(spec, trial);
    this.#lastHealthyAt = Math.max(this.#lastHealthyAt, trial.createdAt);
    activity.noteReference(trial.copy, trial.saysHealthy);
    return true;
  }
}
