import {nameOf} from '../history/object.js';
import type {Expectation} from '../history/trial.js';
import {showDuration} from '../judge/words.js';
import {UserError} from '../user-error.js';
import {driftAndRepair, Skipped} from './drift.js';
import type {Fault} from './faults/fault.js';
import type {Canary} from './lab/canary.js';
import {isWebhookDown} from './lab/copy.js';
import type {Lab} from './lab/lab.js';
import type {References} from './lab/references.js';
import type {Restarts} from './lab/restarts.js';
import {CALM} from './lab/stage.js';
import type {Trial} from './lab/trial.js';
import {Unseen, waitFor} from './lab/wait.js';
import type {Step} from './step.js';
import type {Survey} from './survey/survey.js';
import type {Spec} from './values/spec.js';

export interface Bench {
  lab: Lab;
  canary: Canary;
  references: References;
  restarts: Restarts;
  survey: Survey;
}

export interface Script {
  scenario: string;
  steps: Step[];
  /** Set for a try at a known failure, which needn't wait out the whole timeout again. */
  shrinkTimeoutMs?: number;
}

export interface Performed extends Script {
  trial: Trial;
}

/** Runs one trial to its verdict. It stops at the first check that fails, and gives the steps up to there. */
export async function perform(bench: Bench, script: Script): Promise<Performed> {
  const {lab, restarts} = bench;
  const {scenario, steps, shrinkTimeoutMs} = script;
  const trial = lab.open(shrinkTimeoutMs === undefined ? 'scenario' : 'shrink', scenario);
  const performance = new Performance(bench, trial, shrinkTimeoutMs ?? lab.timeoutMs);
  let taken = 0;
  let outcome: Parameters<Lab['close']>[1];
  restarts.undecided.add(trial);
  try {
    while (taken < steps.length && (await performance.take(steps[taken++] as Step)));
  } catch (error) {
    lab.parts.halt.signal.throwIfAborted();
    if (error instanceof Skipped) outcome = {skipped: error.message};
    else if (isWebhookDown(error) && lab.upSince === Infinity)
      outcome = {skipped: 'its admission webhook refuses writes while it is stopped'};
    else if (error instanceof UserError || error instanceof Unseen)
      outcome = {abandoned: `A trial could not go on: ${error.message}`};
    else throw error;
  } finally {
    await performance.endFaults().catch(() => {});
  }
  await lab.close(trial, outcome ?? performance.recordFaults());
  restarts.undecided.delete(trial);
  return {...script, steps: steps.slice(0, taken), trial};
}

/** Interprets steps. */
class Performance {
  readonly #visited = new Set<Spec>();
  readonly #faults: Array<{fault: Fault; effects: number; end?: () => Promise<void> | void}> = [];
  #mode = CALM;
  #deleted = false;
  /** What was waited for since the last action, to open the next one's text. */
  #after = '';

  constructor(
    private readonly bench: Bench,
    private readonly trial: Trial,
    private readonly timeoutMs: number,
  ) {}

  /** Whether the trial should go on. */
  async take(step: Step): Promise<boolean> {
    const {bench, trial} = this;
    const {lab} = bench;
    const {copy, tree} = trial;
    const {target} = copy.subject;
    switch (step.do) {
      case 'create':
        bench.canary.enlist(trial);
        return this.#act(step, `create ${nameOf(target.object)} with ${step.spec.toString()}`, () =>
          copy.create(this.#visit(step.spec)),
        );
      case 'update':
        if (step.spec === copy.spec) return true;
        return this.#act(step, step.spec.changeFrom(copy.spec as Spec), () => copy.update(this.#visit(step.spec)));
      case 'burst':
        return this.#act(
          step,
          `make ${step.specs.length} rapid updates, ending at ${step.specs.at(-1)?.toString()}`,
          async () => {
            for (const spec of step.specs) await copy.update(this.#visit(spec));
          },
        );
      case 'annotate':
        return this.#act(step, `annotate ${nameOf(step.object.object)}`, () => copy.annotate(copy.pathOf(step.object)));
      case 'delete':
        this.#deleted = true;
        return this.#act(step, `delete ${nameOf(target.object)}`, () => copy.delete(copy.pathOf(target)));
      case 'drift':
        await driftAndRepair(bench, trial, step.child, step.edit, this.timeoutMs);
        return true;
      case 'inject':
        return this.#inject(step.fault);
      case 'lift':
        return this.#lift();
      case 'pause':
        await lab.sleep(step.ms);
        return this.#waited(
          `${showDuration(step.ms)} ${this.#after.startsWith('as soon') ? 'after the controller reacts' : 'later'}`,
        );
      case 'react':
        await lab.until(() => copy.isCaughtUp && tree.reactedAt !== undefined, lab.pace.quietMs, 2);
        return this.#waited('as soon as the controller reacts');
      case 'struck':
        await lab.until(() => this.#faults.every(({effects}) => effects > 0) || trial.isQuiet, this.timeoutMs, 10);
        return true;
      case 'vanish':
        if (await lab.until(() => copy.isCaughtUp && !tree.liveTarget, this.timeoutMs, 2))
          return this.#waited('as soon as it has gone');
        await this.#lift();
        return this.take({do: 'gone'});
      case 'gone':
        return (
          this.#waited('once all is gone') &&
          this.#expect({state: 'gone', spared: bench.survey.spared, collectsGarbage: lab.parts.rig.collectsGarbage})
        );
      case 'rest':
        return this.#expect({state: 'healthy'});
      case 'reach':
      case 'settle':
        return (
          this.#waited(`once it has ${step.do === 'reach' ? 'converged' : 'settled'}`) &&
          this.#compare(step.do === 'settle')
        );
    }
  }

  async endFaults(): Promise<void> {
    for (const each of this.#faults) {
      const {end} = each;
      each.end = undefined;
      await end?.();
    }
  }

  /** A fault with nothing to act on is skipped, never passed. Of two, the last is the one that counts. */
  recordFaults(): {skipped?: string} {
    const last = this.#faults.at(-1);
    if (!last) return {};
    const {fault, effects} = last;
    this.bench.lab.parts.history.append({type: 'fault', trial: this.trial.copy.id, fault: fault.name, effects});
    return effects > 0 ? {} : {skipped: 'the fault found nothing to act on'};
  }

  async #act({do: action}: Step, text: string, take: () => Promise<void> | void, fault?: boolean): Promise<true> {
    const {trial} = this;
    await this.bench.lab.stage.enter(trial, this.#mode, this.#mode === CALM && trial.tree.steps.length > 0);
    await trial.act(action, this.#after + text, take, fault);
    this.#after = fault ? '' : 'at once, ';
    return true;
  }

  #waited(text: string): true {
    this.#after = `${text}, `;
    return true;
  }

  #visit(spec: Spec): Spec {
    this.#visited.add(spec);
    return spec;
  }

  async #inject(fault: Fault): Promise<true> {
    const {bench, trial} = this;
    if (fault.restarts) await bench.restarts.permit(trial);
    this.#mode = fault.mode?.(bench, trial) ?? this.#mode;
    const begin = (): void => {
      const active: {fault: Fault; effects: number; end?: () => Promise<void> | void} = {fault, effects: 0};
      this.#faults.push(active);
      active.end = fault.begin(bench, trial, () => active.effects++);
    };
    return this.#act({do: 'inject', fault}, fault.text, begin, true);
  }

  async #lift(): Promise<true> {
    const {lab} = this.bench;
    const wasOffline = this.#mode === this.bench.restarts.offline;
    // A kill must not come once the mode is over, while what a watch hid shows only as it ends.
    if (this.#faults.some(({fault}) => fault.restarts)) await this.endFaults();
    if (wasOffline) await this.trial.act('start', 'start the controller', () => {});
    if (this.#mode !== CALM) await lab.leaveMode(this.trial);
    this.#mode = CALM;
    await this.endFaults();
    this.trial.actedAt = Date.now();
    return true;
  }

  #expect(expected: Expectation): Promise<boolean> {
    const {lab, canary} = this.bench;
    return waitFor(lab, canary, this.trial, {expected: () => expected, rest: true, timeoutMs: this.timeoutMs});
  }

  #compare(rest: boolean): Promise<boolean> {
    const {lab, canary, references} = this.bench;
    const spec = this.trial.copy.spec as Spec;
    return waitFor(lab, canary, this.trial, {
      expected: () => references.expectation(spec),
      rest,
      // A deletion takes the garbage collector's time, and not the controller's.
      measure: !this.#deleted,
      timeoutMs: this.timeoutMs,
      confirm: (assessment) => references.confirm(spec, assessment, [...this.#visited]),
    });
  }
}

/** Runs them side by side, `width` at a time. None is begun after `deadline`. */
export async function performAll(
  bench: Bench,
  scripts: Script[],
  width: number,
  onDone: () => void,
  deadline = Infinity,
): Promise<Performed[]> {
  const queue = [...scripts];
  const done: Performed[] = [];
  const work = async (): Promise<void> => {
    for (let next = queue.shift(); next && Date.now() < deadline; next = queue.shift()) {
      done.push(await perform(bench, next));
      onDone();
    }
  };
  await Promise.all(Array.from({length: Math.min(bench.lab.serial ? 1 : width, scripts.length)}, work));
  return done;
}
