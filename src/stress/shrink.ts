import {failsRun} from '../judge/findings.js';
import type {Progress} from '../report/progress.js';
import type {Bench} from './bench.js';
import {performAll, type Performed} from './perform.js';
import {smallerThan, weightOf} from './smaller.js';
import type {Step} from './step.js';

const FAILURES_SHRUNK = 3;
const TRIES_EACH = 2;
const REPEATS = 5;

/** Cuts each failure down to the fewest steps that still fail, and counts how often those do. No round begins after `withinMs`. */
export async function shrink(
  bench: Bench,
  performed: Performed[],
  width: number,
  withinMs: number,
  progress: Progress,
): Promise<void> {
  const {judge, settings} = bench.lab.parts;
  const deadline = Date.now() + withinMs;
  const failures = new Map<Performed, string>();
  for (const {finding, key, trees} of judge.findings.merge(settings.policy, undefined)) {
    const [lightest] = performed.filter(({trial}) => trees.includes(trial.tree)).sort(byWeight);
    const known = [...failures.keys()].some(({trial}) => trees.includes(trial.tree));
    if (lightest && !known && failsRun(finding, settings.policy)) failures.set(lightest, key);
  }
  if (withinMs === 0 || failures.size === 0) return;
  progress.update('Looking for the fewest steps that still fail');
  const chosen = [...failures].slice(0, bench.lab.serial ? 1 : FAILURES_SHRUNK);
  await Promise.all(chosen.map(([failure, key]) => shrinkOne(bench, failure, key, width, deadline)));
}

async function shrinkOne(
  bench: Bench,
  original: Performed,
  key: string,
  width: number,
  deadline: number,
): Promise<void> {
  const {parts, pace, timeoutMs} = bench.lab;
  const {scenario} = original;
  const attempt = (candidates: Step[][], times: number, until: number): Promise<Performed[]> => {
    const shrinkTimeoutMs = Math.min(timeoutMs, 2 * pace.quietMs);
    const scripts = candidates.flatMap((steps) =>
      Array.from({length: times}, () => ({scenario, steps, shrinkTimeoutMs})),
    );
    return performAll(bench, scripts, width, () => {}, until);
  };

  let best = original;
  // Half of the time is kept for the repeats.
  const lastRound = (Date.now() + deadline) / 2;
  while (Date.now() < lastRound) {
    const tried = await attempt(smallerThan(best.steps), TRIES_EACH, lastRound);
    const [smaller] = tried.filter(({trial}) => parts.judge.findings.has(trial.tree, key)).sort(byWeight);
    if (!smaller) break;
    best = smaller;
  }
  const repeats = await attempt([best.steps], REPEATS, Math.max(deadline, Date.now() + 1000));
  const idOf = ({trial}: Performed): string => trial.copy.id;
  parts.history.append({type: 'shrunk', trial: idOf(original), to: idOf(best), repeats: repeats.map(idOf)});
}

function byWeight(a: Performed, b: Performed): number {
  return weightOf(a.steps) - weightOf(b.steps);
}
