import {sideBySide} from '../side-by-side.js';
import {UserError} from '../user-error.js';
import type {Bench} from './bench.js';
import {Interpreter} from './interpreter.js';
import {isWebhookDown} from './lab/copy.js';
import type {Lab} from './lab/lab.js';
import {Skipped} from './lab/skipped.js';
import type {Trial} from './lab/trial.js';
import {Unseen} from './lab/wait.js';
import type {Step} from './step.js';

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
async function perform(bench: Bench, script: Script): Promise<Performed> {
  const {lab, restarts} = bench;
  const {scenario, steps, shrinkTimeoutMs} = script;
  const trial = lab.open(shrinkTimeoutMs === undefined ? 'scenario' : 'shrink', scenario);
  const interpreter = new Interpreter(bench, trial, shrinkTimeoutMs ?? lab.timeoutMs);
  let taken = 0;
  let outcome: Parameters<Lab['close']>[1];
  restarts.undecided.add(trial);
  try {
    while (taken < steps.length && (await interpreter.take(steps[taken++] as Step)));
  } catch (error) {
    lab.parts.halt.signal.throwIfAborted();
    if (error instanceof Skipped) outcome = {skipped: error.message};
    else if (isWebhookDown(error) && lab.upSince === Infinity)
      outcome = {skipped: 'its admission webhook refuses writes while it is stopped'};
    else if (error instanceof UserError || error instanceof Unseen)
      outcome = {abandoned: `A trial could not go on: ${error.message}`};
    else throw error;
  } finally {
    await interpreter.endFaults().catch(() => {});
  }
  await lab.close(trial, outcome ?? interpreter.recordFaults());
  restarts.undecided.delete(trial);
  return {...script, steps: steps.slice(0, taken), trial};
}

/** Runs the scripts side by side, `width` at a time. None is begun after `deadline`. */
export async function performAll(
  bench: Bench,
  scripts: Script[],
  width: number,
  onDone: () => void,
  deadline = Infinity,
): Promise<Performed[]> {
  const done: Performed[] = [];
  await sideBySide(scripts, bench.lab.serial ? 1 : width, async (script) => {
    if (Date.now() >= deadline) return;
    done.push(await perform(bench, script));
    onDone();
  });
  return done;
}
