import {nameOf} from '../../../model/object.js';
import {showDuration} from '../../../model/words.js';
import {until, type Clock} from '../../../process/clock.js';
import {OutOfTime} from '../copies/skipped.js';
import type {Budget, Priority} from '../plans/budget.js';
import {specsIn} from '../plans/order.js';
import type {Awaited, Step} from '../plans/step.js';
import type {Spec} from '../values/spec.js';
import type {Checks} from './checks.js';
import type {DriftCheck} from './drift.js';
import type {Pace} from './pace.js';
import type {Probes} from './probes.js';
import {skipIfRefused, waitForStuckPod} from './stuck-pod.js';
import type {TrialFaults} from './trial-faults.js';
import {NORMAL, type TrialScheduler} from './trial-scheduler.js';
import type {Trial} from './trial.js';

/** The next step is aimed at the moment that a wait ends, so these waits poll fast. */
const POLL_MS = 2;

export interface InterpreterDeps {
  clock: Clock;
  scheduler: Pick<TrialScheduler, 'enter' | 'leave'>;
  checks: Checks;
  drift: DriftCheck;
  probes: Pick<Probes, 'track'>;
  pace: Pick<Pace, 'quietMs' | 'isCongested'>;
  budget: Pick<Budget, 'mayContinue'>;
}

/** Takes one trial's steps, and describes each for the history. */
export class Interpreter {
  readonly #visited = new Set<Spec>();
  #deleted = false;
  /** What was waited for since the last action. The next action's text begins with it. */
  #after = '';

  constructor(
    private readonly deps: InterpreterDeps,
    private readonly trial: Trial,
    private readonly faults: TrialFaults,
    private readonly priority: Priority,
    private readonly timeoutMs: number,
    /** The specs that Pods are not meant to start with. */
    private readonly stuckSpecs: unknown[],
  ) {}

  /** Whether the trial should go on. */
  async take(step: Step): Promise<boolean> {
    const {trial, faults} = this;
    const {clock, probes, drift} = this.deps;
    const {copy} = trial;
    const {target} = copy.subject;
    switch (step.do) {
      case 'create':
        probes.track(trial);
        return this.#act(step, `create ${nameOf(target.object)} with ${step.spec.toString()}`, () =>
          copy.create(this.#visit(step.spec)),
        );
      case 'update':
        if (step.spec === copy.spec) return true;
        return this.#act(step, step.spec.changeFrom(copy.spec as Spec) || 'undo that', () =>
          this.#updateInTurn([step.spec]),
        );
      case 'burst':
        return this.#act(
          step,
          `make ${step.specs.length} rapid updates, ending at ${step.specs.at(-1)?.toString()}`,
          () => this.#updateInTurn(step.specs),
        );
      case 'annotate':
        return this.#act(step, `annotate ${nameOf(step.object.object)}`, () => copy.annotate(copy.pathOf(step.object)));
      case 'delete':
        this.#deleted = true;
        return this.#act(step, `delete ${nameOf(target.object)}`, () => this.#delete());
      case 'drift':
        await drift.run(trial, step.child, step.edit, this.timeoutMs);
        return true;
      case 'inject': {
        const {text, inject} = await faults.prepare(step.fault);
        return this.#act(step, text, inject, true);
      }
      case 'end':
        await faults.end();
        return true;
      case 'pause':
        await clock.sleep(step.ms);
        return this.#waited(
          `${showDuration(step.ms)} ${this.#after.startsWith('as soon') ? 'after the controller reacts' : 'later'}`,
        );
      case 'wait':
        return this.#wait(step.for);
    }
  }

  async #wait(awaited: Awaited): Promise<boolean> {
    const {trial, faults, timeoutMs} = this;
    const {clock, checks, pace} = this.deps;
    const {copy, tree} = trial;
    switch (awaited) {
      case 'published':
        await until(clock, () => copy.isCaughtUp, timeoutMs, POLL_MS);
        return true;
      case 'reaction':
        await until(clock, () => copy.isCaughtUp && tree.reactedAt !== undefined, pace.quietMs, POLL_MS);
        return this.#waited('as soon as the controller reacts');
      case 'fault':
        await faults.waitForEffects(timeoutMs);
        return true;
      case 'pod-stuck':
        return this.#waited(`once ${await waitForStuckPod(this.deps, trial, timeoutMs)}`);
      case 'deleted':
        if (await until(clock, () => copy.isCaughtUp && !tree.liveTarget, timeoutMs, POLL_MS))
          return this.#waited('as soon as it has gone');
        await faults.end();
        return this.#wait('cleaned-up');
      case 'cleaned-up':
        this.#waited('once all is gone');
        return checks.isCleanedUp(trial, timeoutMs);
      case 'healthy':
        this.#waited('once it is healthy');
        return checks.isHealthy(trial, timeoutMs);
      case 'converged':
      case 'settled':
        this.#waited(`once it has ${awaited}`);
        return checks.isLikeFresh(trial, {
          timeoutMs,
          mustSettle: awaited === 'settled',
          // A deletion takes the garbage collector's time, and not the controller's.
          measure: !this.#deleted,
          visited: [...this.#visited],
        });
    }
  }

  async #act(step: Step, text: string, take: () => Promise<void> | void, fault?: boolean): Promise<true> {
    const {trial} = this;
    const {scheduler, budget} = this.deps;
    const {mode} = this.faults;
    await scheduler.enter(trial, mode, mode === NORMAL && trial.tree.steps.length > 0);
    if (!budget.mayContinue(this.priority)) throw new OutOfTime();
    const mayBeRefused = [trial.copy.spec, ...specsIn([step])].some((spec) => this.stuckSpecs.includes(spec));
    const taken = trial.act(step.do, this.#after + text, take, fault);
    await (mayBeRefused ? taken.catch(skipIfRefused) : taken);
    this.#after = fault ? '' : 'at once, ';
    return true;
  }

  /** All are prepared first, so that nothing delays one after another. */
  async #updateInTurn(specs: Spec[]): Promise<void> {
    const updates = specs.map((spec, index) => this.#prepare(specs[index - 1] ?? (this.trial.copy.spec as Spec), spec));
    for (const send of updates) await send();
  }

  #prepare(from: Spec, to: Spec): () => Promise<void> {
    const {copy, tree} = this.trial;
    const {target} = copy.subject;
    // The server would store nothing for an update that is the same in every way, and tell no watcher.
    if (to === from) return () => copy.annotate(copy.pathOf(target));
    const [send, changesTarget] = [
      copy.prepareUpdate(from, this.#visit(to)),
      to.manifestsChangedFrom(from).includes(target),
    ];
    return () => {
      if (changesTarget)
        this.faults.noteEarlier(tree.liveTarget?.object, `${nameOf(target.object)} as it was before its last update`);
      return send();
    };
  }

  async #delete(): Promise<void> {
    const {copy, tree} = this.trial;
    const {target} = copy.subject;
    const before = tree.liveTarget?.object;
    const reply = await copy.delete(copy.pathOf(target));
    const old = `the old ${nameOf(target.object)}`;
    if (reply.metadata.finalizers?.length) this.faults.noteEarlier(reply, `${old} being deleted`);
    else this.faults.noteEarlier(before, old);
  }

  #waited(text: string): true {
    this.#after = `${text}, `;
    return true;
  }

  #visit(spec: Spec): Spec {
    this.#visited.add(spec);
    return spec;
  }
}
