import type {ScenarioPlanned} from '../../model/trial.js';
import {FIELDS_SCENARIO} from './scenarios/fields.js';
import {breadthFirst, type Planned, type Script} from './plans/order.js';
import type {Outline} from './outline.js';
import {Random} from './plans/random.js';
import type {Materials} from './scenarios/scenario.js';
import {isInShard} from './plans/shards.js';
import type {Step} from './plans/step.js';
import {toPlan} from './plans/to-plan.js';

const LONGEST_LAG_MS = 5000;

/** This shard's trials of every scenario, in the order to run them. `notes` are for the scenarios that have none. */
export function scriptsFor(
  {base, seed, scenarios, shard, planBasis, unstartable}: Outline,
  known: Pick<Materials, 'variants' | 'removals' | 'fields' | 'survey' | 'reactionMs' | 'collectsGarbage'>,
  isSerial = false,
): {scripts: Script[]; notes: ScenarioPlanned[]} {
  const {reactionMs} = known;
  // Longer than a reconcile, so that the next one begins before the cache has caught up.
  const lagMs = Math.min(
    LONGEST_LAG_MS,
    100 * (new Random(seed, 'lag time').between(8, 12) + Math.round(reactionMs / 500) * 5),
  );
  const materials = {...known, base, unstartable, lagMs};
  const notes: ScenarioPlanned[] = [];
  const runnable = scenarios.filter(({skipped}) => skipped === undefined);
  const planned = runnable.map(({scenario: {name, plan, triesEachField, together = 1}}): Planned => {
    const all = plan({...materials, random: new Random(seed, name)});
    // Only one shard has tried the groups of fields, so what follows from them is not shared out.
    const isOfFields = name === FIELDS_SCENARIO && known.fields !== undefined;
    if (isOfFields) return {scenario: name, trials: all as Step[][], urgent: known.fields?.suspects.length};
    const isOurs = (steps: Step[]): boolean => !shard || isInShard(toPlan(planBasis, steps, name), shard);
    const trials = typeof all === 'string' ? [] : all.filter(isOurs);
    if (typeof all === 'string') notes.push({type: 'scenario', name, skipped: all});
    else if (trials.length === 0) notes.push({type: 'scenario', name, elsewhere: true});
    return {scenario: name, trials, triesEachField, urgent: isSerial ? 1 : together};
  });
  return {scripts: breadthFirst(planned, known.fields !== undefined && !isSerial), notes};
}
