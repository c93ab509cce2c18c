import type {Progress} from '../../model/progress.js';
import {showDuration} from '../../model/words.js';
import type {Cluster} from '../../kube/cluster.js';
import {ServerDryRun} from './copies/server-dry-run.js';
import {runPastCrashes} from './fields/late-crashes.js';
import {tryFields} from './fields/try-fields.js';
import {wireFields} from './fields/wire-fields.js';
import type {Outline} from './outline.js';
import {calibrate} from './references/calibrate.js';
import {scriptsFor} from './scripts.js';
import {takeSurvey} from './survey/survey.js';
import {shrink} from './trials/shrink.js';
import {TrialQueue} from './trials/trial-queue.js';
import {lackOfBreadth, unjudgedPlans, unjudgedTrials, type Unjudged} from './trials/unjudged.js';
import {recordSchemas} from './values/record-schemas.js';
import type {Spec} from './values/spec.js';
import {wireTarget, type TargetInputs} from './wire-target.js';
import {plansWithoutEffect} from './references/idle-plans.js';

/** How long an empty namespace is given to receive whatever the cluster puts in one. */
const NAMESPACE_DEFAULTS_MS = 300;
const PROGRESS_MS = 1000;
/** With less of the budget left than this, no round of shrinking would finish. */
const LEAST_SHRINK_MS = 10_000;

/** For one target: makes the references, runs the trials of every scenario, and shrinks what fails. Says why if it can't. */
export async function stressTarget(
  inputs: TargetInputs,
  outline: Outline,
  cluster: Cluster,
  progress: Progress,
): Promise<Unjudged | undefined> {
  const {copies, tap, activity, clock, history, judge, settings, budget, suspects, collectsGarbage} = inputs;
  const {base, removals, given, allFields, shard, parallel = Infinity} = outline;
  for (const {scenario, skipped} of outline.scenarios)
    history.append({type: 'scenario', name: scenario.name, skipped, requested: outline.requested});
  if (outline.scenarios.every(({skipped}) => skipped !== undefined)) return undefined;

  for (const {field, reason} of outline.leftOut)
    history.append({type: 'field', field, outcome: 'left-out', values: [], reason});
  await recordSchemas(history, cluster, outline.subject);
  const candidates = [...outline.variants, ...removals];
  const empty = await copies.createEmpty();
  const serverDryRun = new ServerDryRun(base, clock);
  await Promise.all([serverDryRun.creates(empty, candidates), clock.sleep(NAMESPACE_DEFAULTS_MS)]);

  const wired = wireTarget(inputs, outline);
  const {pace, scheduler, trials, probes, pool, maker, walks, references, restarts, crashes, dispatcherFor} = wired;
  const showing = <Result>(text: () => string, work: Promise<Result>): Promise<Result> =>
    showWhile(inputs, progress, text, work);
  const usable = await showing(
    () => 'Making fresh objects to compare with',
    calibrate(
      {
        maker,
        crashes,
        pool,
        walks,
        serverDryRun,
        copies,
        pace,
        clock,
        history,
        judge,
        budget,
        settings,
        triesAllFields: allFields !== undefined,
      },
      base,
      candidates,
      given !== undefined,
    ),
  );
  if (!Array.isArray(usable) || (usable.length === 0 && !given)) {
    await maker.finish();
    return Array.isArray(usable) ? undefined : {message: usable.message};
  }
  const fresh = pool.liveObjects([base, ...usable]);
  const split = (specs: Spec[]): {variants: Spec[]; removals: Spec[]} => ({
    variants: specs.filter((spec) => !removals.includes(spec)),
    removals: specs.filter((spec) => removals.includes(spec)),
  });
  const parts = {...inputs, ...wired, serverDryRun, empty};
  const forFields = allFields && (shard?.index ?? 1) === 1 ? wireFields(parts, base, allFields) : undefined;
  const fields =
    allFields &&
    forFields &&
    (await showing(() => 'Trying every field, many at a time', tryFields(forFields, base, allFields, usable)));
  const survey = await takeSurvey(
    {
      clock,
      history,
      judge,
      settings,
      trials,
      scheduler,
      copies,
      pool,
      references,
      tap,
      attribution: inputs.attribution,
    },
    base,
    {variants: split(usable).variants, oneWay: fields?.oneWay ?? []},
    !given,
  );

  const dispatcher = dispatcherFor(survey);
  const queue = new TrialQueue(
    {
      scriptsFor: (specs) =>
        scriptsFor(
          outline,
          {...split(specs), fields, survey, reactionMs: pace.reactionMs, collectsGarbage},
          copies.isSerial,
        ),
      clock,
      history,
      budget,
      suspects,
      probes,
      restarts,
      trials,
      copies,
      pace,
      activity,
      timeoutMs: settings.timeoutMs,
    },
    base,
    usable,
    parallel,
  );
  const results = await showing(
    () => `Trials: ${queue.done} done, ${queue.left} left`,
    forFields ? runPastCrashes({...parts, quick: forFields.quick}, dispatcher, queue) : dispatcher.runAll(queue),
  );
  const target = {base, baseSaysHealthy: pool.saysHealthy(base), budgetMs: budget.totalMs};
  for (const note of unjudgedTrials(target, results, queue.waiting)) history.append(note);
  for (const note of unjudgedPlans(given ?? [], results, judge)) history.append(note);
  for (const note of plansWithoutEffect(given ?? [], pool, judge, fresh)) history.append(note);

  const shrinkMs = budget.leftMs < LEAST_SHRINK_MS ? 0 : Math.min(outline.shrinkMs, budget.leftMs);
  await shrink({dispatcher, parallel, clock, history, judge, settings, copies, pace, progress}, results, shrinkMs);
  await showing(() => 'Waiting for the last fresh objects', maker.finish());
  return lackOfBreadth(results, queue.waiting);
}

/** Keeps the text, and the time that is left, on the screen until the work is done. */
async function showWhile<Result>(
  {clock, budget}: Pick<TargetInputs, 'clock' | 'budget'>,
  progress: Progress,
  text: () => string,
  work: Promise<Result>,
): Promise<Result> {
  let isDone = false;
  const keepShowing = async (): Promise<void> => {
    for (; !isDone; await clock.sleep(PROGRESS_MS, {ref: false})) {
      const left = showDuration(1000 * Math.ceil(budget.leftMs / 1000));
      progress.update(budget.totalMs === Infinity ? text() : `${text()} (${left} of the budget left)`);
    }
  };
  // A halt ends the sleep, and the work reports it.
  keepShowing().catch(() => {});
  return work.finally(() => (isDone = true));
}
