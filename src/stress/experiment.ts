import type {Progress} from '../report/progress.js';
import {calibrate} from './calibrate.js';
import {Canary} from './lab/canary.js';
import type {Lab} from './lab/lab.js';
import {References} from './lab/references.js';
import {Restarts} from './lab/restarts.js';
import {performAll, type Script} from './perform.js';
import type {Plan} from './plan.js';
import {Random} from './random.js';
import {Rehearsal} from './rehearse.js';
import {shrink} from './shrink.js';
import {takeSurvey} from './survey/survey.js';

/** How long an empty namespace is given to receive whatever the cluster puts in one. */
const AMBIENT_MS = 300;
const LONGEST_LAG_MS = 5000;

/** For one target: makes the references, runs the trials of every scenario, and shrinks what fails. */
export async function experiment(lab: Lab, plan: Plan, progress: Progress): Promise<void> {
  const {history, witness, rig} = lab.parts;
  const {base, seed, parallel = Infinity, shard = {index: 1, count: 1}} = plan;
  const scenarios = plan.scenarios.filter(({skipped}) => skipped === undefined).map(({scenario}) => scenario);
  for (const {scenario, skipped} of plan.scenarios)
    history.append({type: 'scenario', name: scenario.name, skipped, requested: plan.requested});
  if (scenarios.length === 0) return;

  for (const {field, reason} of plan.leftOut)
    history.append({type: 'field', field, outcome: 'left-out', values: [], reason});
  const empty = lab.newCopy();
  witness.empty.add(empty);
  await empty.makeNamespace();
  const removals = scenarios.some(({name}) => name === 'remove') ? base.removals() : [];
  const rehearsal = new Rehearsal(base);
  await Promise.all([rehearsal.creates(empty, [...plan.variants, ...removals]), lab.sleep(AMBIENT_MS)]);

  progress.update('Making fresh objects to compare with');
  const canary = new Canary(lab, base);
  const references = new References(lab, canary, base);
  const usable = await calibrate(lab, references, rehearsal, base, [...plan.variants, ...removals]);
  if (!usable) return references.freeze();
  const variants = usable.filter((spec) => !removals.includes(spec));
  const parts = {lab, canary, references, restarts: new Restarts(lab, canary, references)};
  const bench = {...parts, survey: await takeSurvey(parts, base, variants)};

  const {reactionMs} = lab.pace;
  // Longer than a reconcile, so that the next one begins before the cache has caught up.
  const lagMs = Math.min(
    LONGEST_LAG_MS,
    100 * (new Random(seed, 'lag time').between(8, 12) + Math.round(reactionMs / 500) * 5),
  );
  const materials = {base, variants, reactionMs, lagMs, survey: bench.survey, collectsGarbage: rig.collectsGarbage};
  const scripts = scenarios.flatMap(({name, plan: trialsOf}, place): Script[] => {
    const trials = trialsOf({
      ...materials,
      removals: usable.filter((spec) => removals.includes(spec)),
      random: new Random(seed, name),
    });
    // Dealt within each scenario, so that shards which see the controller a little differently still agree on the rest.
    const own =
      typeof trials === 'string' ? [] : trials.filter((_, index) => (place + index) % shard.count === shard.index - 1);
    if (typeof trials === 'string') history.append({type: 'scenario', name, skipped: trials});
    else if (own.length === 0) history.append({type: 'scenario', name, elsewhere: true});
    return own.map((steps) => ({scenario: name, steps}));
  });
  let done = 0;
  const show = (): void => progress.update(`Trials: ${done} done, ${scripts.length - done++} left`);
  show();
  const performed = await performAll(bench, scripts, parallel, show);
  await shrink(bench, performed, parallel, plan.shrinkMs, progress);
  await references.freeze();
}
