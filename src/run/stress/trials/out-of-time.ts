import type {Settings} from '../../../model/settings.js';
import {failsRun} from '../../../judge/findings.js';
import type {Judge} from '../../../judge/judge.js';
import type {Budget} from '../plans/budget.js';

/** Gives a test of whether the budget is spent, and the run has failed whatever the trials under way may show. */
export function outOfTimeTest(
  budget: Pick<Budget, 'overrunMs'>,
  judge: Pick<Judge, 'findings'>,
  policy: Settings['policy'],
): (graceMs?: number) => boolean {
  let known: {filed: number; hasFailed: boolean} | undefined;
  return (graceMs = 0) => {
    if (budget.overrunMs < graceMs) return false;
    const {filed} = judge.findings;
    if (known?.filed !== filed) {
      const all = judge.findings.merge(policy, undefined);
      const hasFailed = all.some(({finding, trees}) => failsRun(finding, policy) && trees.some(({closed}) => closed));
      known = {filed, hasFailed};
    }
    return known.hasFailed;
  };
}
