import {nameOf} from '../history/object.js';
import type {Expectation} from '../history/trial.js';
import {showDuration} from '../judge/words.js';
import type {Bench} from './bench.js';
import {driftAndRepair} from './drift.js';
import type {Fault} from './faults/fault.js';
import {CALM} from './lab/stage.js';
import type {Trial} from './lab/trial.js';
import {waitFor} from './lab/wait.js';
import type {Step} from './step.js';
import type {Spec} from './values/spec.js';

interface InjectedFault {
  fault: Fault;
  /** How often it has struck. */
  effects: number;
  /** Absent once it has been ended. */
  end?: () => Promise<void> | void;
}

/** Takes one trial's steps, and words each for the history. */
export class Interpreter {
  readonly #visited = new Set<Spec>();
  readonly #faults: InjectedFault[] = [];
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
      case 'published':
        await lab.until(() => copy.isCaughtUp, this.timeoutMs, 2);
        return true;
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
      const active: InjectedFault = {fault, effects: 0};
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
