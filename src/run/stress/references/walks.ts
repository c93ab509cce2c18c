import {create, update, wait} from '../plans/step.js';
import {NORMAL, type TrialScheduler} from '../trials/trial-scheduler.js';
import type {Trials} from '../trials/trials.js';
import type {Waiter} from '../trials/waiter.js';
import type {Spec} from '../values/spec.js';
import {HEALTHY} from './reference-pool.js';

const UPDATES = 4;

interface WalksDeps {
  trials: Pick<Trials, 'open' | 'close' | 'snapshot'>;
  scheduler: Pick<TrialScheduler, 'enter'>;
  waiter: Waiter;
}

/** A walk updates one object back and forth, and lets it settle each time, to show which fields merely count updates. */
export class Walks {
  readonly #byVariant = new Map<Spec, Promise<void>>();
  readonly #finished: number[][] = [];

  constructor(
    private readonly deps: WalksDeps,
    private readonly base: Spec,
  ) {}

  /** For each finished walk, its snapshots in order. */
  get snapshots(): number[][] {
    return [...this.#finished];
  }

  /** Walks between the base and the variant, once for each variant. */
  walk(variant: Spec): Promise<void> {
    const walking =
      this.#byVariant.get(variant) ??
      this.#walk(variant).catch((error: unknown) => {
        this.#byVariant.delete(variant);
        throw error;
      });
    this.#byVariant.set(variant, walking);
    return walking;
  }

  async #walk(variant: Spec): Promise<void> {
    const {trials, scheduler, waiter} = this.deps;
    const {base} = this;
    const steps = [create(base), wait('settled'), update(variant), wait('settled'), update(base)];
    const trial = trials.open('survey', steps);
    const snapshots: number[] = [];
    for (let step = 0; step <= UPDATES && snapshots.length === step; step++) {
      const spec = step % 2 === 0 ? base : variant;
      const action = step === 0 ? 'create' : 'update';
      await scheduler.enter(trial, NORMAL, true);
      await trial.act(action, `${action} to ${spec.toString()}`, () => trial.copy[action](spec));
      const how = {expected: () => HEALTHY, mustSettle: true, measure: true, tentative: true};
      if (await waiter.waitFor(trial, how)) snapshots.push(trials.snapshot(trial));
    }
    if (snapshots.length > UPDATES) this.#finished.push(snapshots);
    await trials.close(trial);
  }
}
