import {nameOf} from '../history/object.js';
import {showDuration} from '../judge/words.js';
import {UserError} from '../user-error.js';
import type {Canary} from './lab/canary.js';
import type {Lab} from './lab/lab.js';
import type {References} from './lab/references.js';
import {CALM} from './lab/stage.js';
import type {Trial} from './lab/trial.js';
import {Unseen, waitFor} from './lab/wait.js';
import type {Step} from './step.js';
import type {Spec} from './values/spec.js';

export interface Bench {
  lab: Lab;
  canary: Canary;
  references: References;
}

/** Runs one trial to its verdict. It stops at the first check that fails. */
export async function perform(bench: Bench, scenario: string, steps: Step[]): Promise<Trial> {
  const {lab} = bench;
  const trial = lab.open('scenario', scenario);
  const performance = new Performance(bench, trial);
  try {
    for (const step of steps) if (!(await performance.take(step))) break;
    await lab.close(trial);
  } catch (error) {
    lab.stage.leave(trial);
    lab.parts.halt.signal.throwIfAborted();
    if (!(error instanceof UserError || error instanceof Unseen)) throw error;
    await lab.close(trial, {abandoned: `A trial could not go on: ${error.message}`});
  }
  return trial;
}

/** Interprets steps. */
class Performance {
  readonly #visited = new Set<Spec>();
  /** What was waited for since the last action, to open the next one's text. */
  #after = '';

  constructor(
    private readonly bench: Bench,
    private readonly trial: Trial,
  ) {}

  /** Whether the trial should go on. */
  async take(step: Step): Promise<boolean> {
    const {lab, canary} = this.bench;
    const {trial} = this;
    const {copy, tree} = trial;
    switch (step.do) {
      case 'create': {
        const text = `create ${nameOf(copy.subject.target.object)} with ${step.spec.toString()}`;
        canary.enlist(trial);
        return this.#act(step, text, () => copy.create(this.#visit(step.spec)));
      }
      case 'update':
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
        return this.#act(step, `annotate ${nameOf(step.object.object)}`, () => copy.annotate(step.object));
      case 'pause':
        await lab.sleep(step.ms);
        this.#after = `${showDuration(step.ms)} ${this.#after.startsWith('as soon') ? 'after the controller reacts' : 'later'}, `;
        return true;
      case 'react':
        await lab.until(() => copy.isCaughtUp && tree.reactedAt !== undefined, lab.pace.quietMs, 2);
        this.#after = 'as soon as the controller reacts, ';
        return true;
      case 'reach':
      case 'settle':
        this.#after = step.do === 'reach' ? 'once it has converged, ' : 'once it has settled, ';
        return this.#compare(step.do === 'settle');
      case 'rest':
        return waitFor(lab, canary, trial, {expected: () => ({state: 'healthy'}), rest: true});
    }
  }

  async #act(step: Step, text: string, action: () => Promise<void> | void): Promise<true> {
    const {trial} = this;
    await this.bench.lab.stage.enter(trial, CALM, trial.tree.steps.length > 0);
    await trial.act(step.do, this.#after + text, action);
    this.#after = 'at once, ';
    return true;
  }

  #visit(spec: Spec): Spec {
    this.#visited.add(spec);
    return spec;
  }

  #compare(rest: boolean): Promise<boolean> {
    const {lab, canary, references} = this.bench;
    const spec = this.trial.copy.spec as Spec;
    return waitFor(lab, canary, this.trial, {
      expected: () => references.expectation(spec),
      rest,
      measure: true,
      confirm: (assessment) => references.confirm(spec, assessment, [...this.#visited]),
    });
  }
}
