import type {CoverageNote} from '../../../model/entry.js';
import {showCount, showDuration, showList} from '../../../model/words.js';
import {OutOfTime, UpdateDeclined, WaitsForApplication} from '../copies/skipped.js';
import {explainApplicationWait} from './application-wait.js';
import {fieldsIn, type Script} from '../plans/order.js';
import type {TrialResult} from './trial-runner.js';
import type {Spec} from '../values/spec.js';
import type {BoundPlan} from '../plans/bind.js';
import type {Judge} from '../../../judge/judge.js';

const MOST_NAMED = 14;

/** Why a target can't be judged. */
export interface Unjudged {
  message: string;
  /** Nothing is wrong with it, but the budget ran out. */
  lackedTime?: boolean;
}

/** What the report must say of the trials that got no verdict. `notBegun` are those that the budget had no time for. */
export function unjudgedTrials(
  {base, baseSaysHealthy, budgetMs}: {base: Spec; baseSaysHealthy: boolean; budgetMs: number},
  results: TrialResult[],
  notBegun: Script[],
): CoverageNote[] {
  const cut = [...notBegun, ...results.filter(({skipped}) => skipped instanceof OutOfTime)];
  return [
    ...forBudget(budgetMs, base, cut, results.length + notBegun.length),
    ...forApplication(baseSaysHealthy, base, results),
    ...forDeclined(base, results),
  ];
}

/** A pass needs a trial of every scenario that can run. A trial whose fault had no effect doesn't make up for those that were left out. */
export function lackOfBreadth(results: TrialResult[], notBegun: Script[]): Unjudged | undefined {
  const isCut = ({skipped}: TrialResult): boolean => skipped instanceof OutOfTime;
  const finished = new Set(results.filter((each) => !isCut(each) && !each.hadNoEffect).map(({scenario}) => scenario));
  const lacking = new Set(
    [...notBegun, ...results.filter(isCut)].map(({scenario}) => scenario).filter((name) => !finished.has(name)),
  );
  if (lacking.size === 0) return undefined;
  return {
    message: `The budget ran out before a trial of ${showList(lacking, MOST_NAMED)} had ended. Raise --budget.`,
    lackedTime: true,
  };
}

/** A plan that the user gave is a test of its own, so no other trial can stand for it. */
export function unjudgedPlans(
  given: BoundPlan[],
  results: TrialResult[],
  judge: Pick<Judge, 'whySkipped'>,
): CoverageNote[] {
  const whyUnjudged = ({trial, abandoned, idleFaults, hadNoEffect}: TrialResult): string | undefined => {
    const skipped = hadNoEffect ? undefined : judge.whySkipped(trial.tree);
    const [idle] = idleFaults;
    return abandoned ?? skipped ?? (idle && `the fault ${idle} found nothing to act on`);
  };
  return given.flatMap(({name, steps}): CoverageNote[] => {
    const result = results.findLast(({planned}) => planned === steps);
    const unjudged = result ? whyUnjudged(result) : 'it was not run';
    if (unjudged === undefined) return [];
    return [{type: 'limit', message: `${name} got no verdict: ${unjudged.replace(/\.$/, '')}.`, inconclusive: true}];
  });
}

function forBudget(budgetMs: number, base: Spec, cut: Script[], planned: number): CoverageNote[] {
  if (cut.length === 0) return [];
  const scenarios = [...new Set(cut.map(({scenario}) => scenario))];
  const counts = scenarios.map((name) => `${name} ${cut.filter(({scenario}) => scenario === name).length}`);
  const fields = namesOf(
    base,
    cut.filter(({priority}) => priority === 'field'),
  );
  const untried = fields.length > 0 ? `, with the first trial of ${showList(fields, MOST_NAMED)}` : '';
  const of = `${cut.length} of ${showCount(planned, 'trial')} on ${base.subject.target.object.kind} ${base.subject.target.object.metadata.name}`;
  const message = `The budget of ${showDuration(budgetMs)} left out ${of} (${counts.join(', ')})${untried}. Raise --budget, or pass --budget none.`;
  return [{type: 'limit', message}];
}

/** Unless its status has said that fresh objects are healthy, the controller may have done little of its work at all. */
function forApplication(wasHealthy: boolean, base: Spec, results: TrialResult[]): CoverageNote[] {
  const waiting = results.filter(({skipped}) => skipped instanceof WaitsForApplication);
  const {skipped} = waiting[0] ?? {};
  if (!(skipped instanceof WaitsForApplication)) return [];
  const scenariosOf = (trials: TrialResult[]): string[] => [...new Set(trials.map(({scenario}) => scenario))];
  const whole = scenariosOf(results.filter((each) => !each.skipped)).filter(
    (name) => !scenariosOf(waiting).includes(name),
  );
  const plain = waiting.filter(({steps}) => fieldsIn(steps).length === 1);
  const fields = plain.length > 0 ? ` (they changed ${showList(namesOf(base, plain))})` : '';
  const judged = `That left ${waiting.length} of ${showCount(results.length, 'trial')} with no verdict${fields}. The others were judged${whole.length > 0 ? `, including every trial that ran in ${showList(whole, MOST_NAMED)}` : ''}.`;
  return [{type: 'limit', message: explainApplicationWait(skipped.evidence, judged), inconclusive: !wasHealthy}];
}

function forDeclined(base: Spec, results: TrialResult[]): CoverageNote[] {
  const byField = new Map<string, string>();
  for (const {steps, skipped} of results) {
    const [field, ...others] = fieldsIn(steps);
    if (skipped instanceof UpdateDeclined && field && others.length === 0)
      byField.set(base.nameOf(field), skipped.evidence);
  }
  return [...byField].map(([field, evidence]) => ({
    type: 'limit',
    message: `The controller declined an update to ${field}, so that field was not varied further. Its status said: ${evidence}`,
  }));
}

function namesOf(base: Spec, scripts: Script[]): string[] {
  return [...new Set(scripts.flatMap(({steps}) => fieldsIn(steps)).map((field) => base.nameOf(field)))];
}
