import type {History} from '../../../model/history.js';
import type {Purpose, TrialEnded} from '../../../model/trial.js';
import type {Tree} from '../../../judge/tree.js';
import type {Copies} from '../copies/copies.js';
import {InvalidValue, WriteRefused} from '../copies/skipped.js';
import type {Step} from '../plans/step.js';
import {toPlan, type PlanBasis} from '../plans/to-plan.js';
import type {TrialScheduler} from './trial-scheduler.js';
import {Trial, type TrialDeps} from './trial.js';

export type Outcome = Pick<TrialEnded, 'skipped' | 'unmet' | 'excused' | 'abandoned' | 'dropsValue'>;

interface TrialsDeps extends TrialDeps {
  history: Pick<History, 'append' | 'length'>;
  copies: Pick<Copies, 'create' | 'hasEnded' | 'end'>;
  scheduler: Pick<TrialScheduler, 'leave'>;
  planBasis: PlanBasis;
}

/** Opens and closes one target's trials, and records both in the history. */
export class Trials {
  /** While it is set, every new trial ends with it at its first step. */
  interruption?: Error;
  readonly #opened = new Set<Trial>();
  readonly #undecided = new Set<Trial>();

  constructor(private readonly deps: TrialsDeps) {}

  /** The trials that a restart could still turn from a failure into a pass. */
  get undecided(): ReadonlySet<Trial> {
    return this.#undecided;
  }

  /** The trials that have not been closed. */
  get opened(): ReadonlySet<Trial> {
    return this.#opened;
  }

  /** No restart comes until the trial is closed, or `allowRestarts` is called for it. */
  blockRestarts(trial: Trial): void {
    this.#undecided.add(trial);
  }

  allowRestarts(trial: Trial): void {
    this.#undecided.delete(trial);
  }

  /** `steps` are what it will do, or what would replay it. */
  open(purpose: Purpose, steps?: Step[], scenario?: string): Trial {
    const {history, judge, copies, planBasis, signal} = this.deps;
    signal.throwIfAborted();
    const copy = copies.create();
    const plan = steps && toPlan(planBasis, steps, scenario);
    history.append({type: 'trial', trial: copy.id, purpose, scenario, aliases: copy.naming.aliases, plan});
    const trial = new Trial(this.deps, copy, judge.store.trees.get(copy.id) as Tree);
    trial.interruption = this.interruption;
    this.#opened.add(trial);
    return trial;
  }

  async close(trial: Trial, outcome: Outcome = {}): Promise<void> {
    const {history, copies, scheduler} = this.deps;
    scheduler.leave(trial);
    this.allowRestarts(trial);
    this.#opened.delete(trial);
    if (copies.hasEnded(trial.copy)) return;
    if (trial.isScenario && trial.hasInvalidValue) {
      const message = `Trials with ${trial.copy.spec?.toString()} got no verdict: the server refuses the child that this made-up value gives.`;
      history.append({type: 'limit', message});
    }
    history.append({type: 'trial-end', trial: trial.copy.id, ...(excusedOutcome(trial, outcome) ?? outcome)});
    await copies.end(trial.copy);
  }

  /** Has the judge keep the trial's objects as they are now, and gives the snapshot's id. */
  snapshot({copy}: Trial): number {
    const {history} = this.deps;
    const id = history.length + 1;
    history.append({type: 'snapshot', trial: copy.id, id});
    return id;
  }
}

/** The outcome of a trial that can't be held against the controller, whatever it showed. */
function excusedOutcome(trial: Trial, outcome: Outcome): Outcome | undefined {
  if (trial.metRefusal) return {...outcome, skipped: new WriteRefused().message, unmet: true, excused: true};
  if (outcome.skipped !== undefined || !trial.hasInvalidValue) return undefined;
  // A fresh object is not excused, so that the judge warns about the value.
  const excused = trial.tree.trial?.purpose !== 'reference';
  return {...outcome, skipped: new InvalidValue().message, unmet: true, excused};
}
