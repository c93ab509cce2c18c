import type {RunStarted} from '../model/entry.js';
import {planFileName, planLine, type Plan} from '../model/plan.js';
import type {Finding} from '../model/report.js';
import {shellWords} from '../model/shell.js';

/** A plan holds its own values, and is all that runs. */
const REPLACED_BY_PLAN = new Set(['--vary', '--plan']);

/** How to see a finding again: by its trial's plan or, where it has none, by its scenario. */
export function replayFor(
  {replay, plansDir}: Pick<RunStarted, 'replay' | 'plansDir'>,
  plan: Plan | undefined,
  scenario: string | undefined,
): Pick<Finding, 'plan' | 'planFile' | 'replay'> {
  const planFile = plan && plansDir !== undefined ? `${plansDir.replace(/\/$/, '')}/${planFileName(plan)}` : undefined;
  const saved = {...(plan && {plan}), ...(planFile && {planFile})};
  if (!replay) return saved;
  const split = replay.includes('--') ? replay.indexOf('--') : replay.length;
  const [own, controller] = [replay.slice(0, split), replay.slice(split)];
  const isReplaced = (index: number): boolean => REPLACED_BY_PLAN.has(own[index] ?? '');
  const words = plan
    ? [...own.filter((_, index) => !isReplaced(index) && !isReplaced(index - 1)), '--plan', planFile ?? planLine(plan)]
    : [...own, ...(scenario && !own.includes('--plan') ? ['--scenario', scenario] : [])];
  return {...saved, replay: shellWords([...words, ...controller])};
}
