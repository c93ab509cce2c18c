import {createHash} from 'node:crypto';
import type {Shard} from '../../../model/entry.js';
import type {Plan} from '../../../model/plan.js';

/** The keys that hold a length of time. Those follow the controller's measured pace, which differs between shards. */
const TIMINGS = new Set(['pause', 'by']);

/** Depends on nothing but what the plan does, so it is run once, whatever else each shard has planned. */
export function isInShard(plan: Plan, {index, count}: Shard): boolean {
  const content = JSON.stringify(plan, (key, value: unknown) => (TIMINGS.has(key) ? '' : value));
  return createHash('sha256').update(content).digest().readUInt32BE() % count === index - 1;
}
