import type {History} from '../../../model/history.js';
import type {Progress} from '../../../model/progress.js';
import type {Settings} from '../../../model/settings.js';
import {failsRun} from '../../../judge/findings.js';
import type {Judge} from '../../../judge/judge.js';
import {nondeterministic} from '../../../judge/rules/nondeterministic.js';
import type {Clock} from '../../../process/clock.js';
import type {Copies} from '../copies/copies.js';
import {smallerThan, weightOf} from '../plans/smaller.js';
import type {Step} from '../plans/step.js';
import type {Dispatcher} from './dispatcher.js';
import type {Pace} from './pace.js';
import type {TrialResult} from './trial-runner.js';

const FAILURES_SHRUNK = 3;
const TRIES_EACH = 2;
const REPEATS = 5;
/** The repeats get this long to begin, even after the deadline. */
const LEAST_FOR_REPEATS_MS = 1000;

interface ShrinkDeps {
  dispatcher: Dispatcher;
  /** The most trials to have under way at once. */
  parallel: number;
  clock: Clock;
  history: Pick<History, 'append'>;
  judge: Pick<Judge, 'findings'>;
  settings: Pick<Settings, 'timeoutMs' | 'policy'>;
  copies: Pick<Copies, 'isSerial'>;
  pace: Pick<Pace, 'quietMs'>;
  progress: Progress;
}

/** Cuts each failure down to the fewest steps that still fail, and counts how often those do. No round begins after `withinMs`. */
export async function shrink(deps: ShrinkDeps, results: TrialResult[], withinMs: number): Promise<void> {
  const {judge, settings, clock, copies, progress} = deps;
  const deadline = clock.now() + withinMs;
  const failures = new Map<TrialResult, string>();
  for (const {finding, key, trees} of judge.findings.merge(settings.policy, undefined)) {
    const [lightest] = results.filter(({trial}) => trees.includes(trial.tree)).sort(byWeight);
    const known = [...failures.keys()].some(({trial}) => trees.includes(trial.tree));
    // A failure that comes by chance has no steps to cut.
    if (lightest && !known && finding.rule !== nondeterministic.id && failsRun(finding, settings.policy))
      failures.set(lightest, key);
  }
  if (withinMs === 0 || failures.size === 0) return;
  progress.update('Looking for the fewest steps that still fail');
  const chosen = [...failures].slice(0, copies.isSerial ? 1 : FAILURES_SHRUNK);
  await Promise.all(chosen.map(([failure, key]) => shrinkOne(deps, failure, key, deadline)));
}

async function shrinkOne(deps: ShrinkDeps, original: TrialResult, key: string, deadline: number): Promise<void> {
  const {dispatcher, parallel, clock, history, judge, settings, pace} = deps;
  const {scenario} = original;
  const attempt = (candidates: Step[][], times: number, until: number): Promise<TrialResult[]> => {
    const shrinkTimeoutMs = Math.min(settings.timeoutMs, 2 * pace.quietMs);
    const scripts = candidates.flatMap((steps) =>
      Array.from({length: times}, () => ({scenario, steps, shrinkTimeoutMs, priority: 'scenario' as const})),
    );
    return dispatcher.runAll({waiting: scripts, parallel, mayBegin: () => clock.now() < until});
  };

  let best = original;
  // Half of the time is kept for the repeats.
  const lastRound = (clock.now() + deadline) / 2;
  while (clock.now() < lastRound) {
    const tried = await attempt(smallerThan(best.steps), TRIES_EACH, lastRound);
    const [smaller] = tried.filter(({trial}) => judge.findings.has(trial.tree, key)).sort(byWeight);
    if (!smaller) break;
    best = smaller;
  }
  const repeats = await attempt([best.steps], REPEATS, Math.max(deadline, clock.now() + LEAST_FOR_REPEATS_MS));
  const idOf = ({trial}: TrialResult): string => trial.copy.id;
  history.append({
    type: 'shrunk',
    trial: idOf(original),
    to: idOf(best),
    repeats: repeats.filter(({skipped}) => !skipped).map(idOf),
  });
}

function byWeight(a: TrialResult, b: TrialResult): number {
  return weightOf(a.steps) - weightOf(b.steps);
}
