import {createHash} from 'node:crypto';
import type {History} from '../../model/history.js';
import type {TestCluster} from './cluster/test-cluster.js';
import type {StressOptions} from './options.js';
import {summaryOf, type Outline} from './outline.js';
import {argumentFor} from './subject/subject.js';

type Recorded = Pick<StressOptions, 'settings' | 'seed' | 'shard' | 'replay' | 'savePlans' | 'passedOver'>;

/** Begins the history with what the run will do, and the coverage notes that are known already. */
export function recordStart(history: History, options: Recorded, outlines: Outline[], testCluster: TestCluster): void {
  const {settings, seed, shard, replay, savePlans: plansDir, passedOver = []} = options;
  history.append({
    type: 'run',
    command: 'stress',
    subject: [...new Set(outlines.map(({subject}) => argumentFor(subject.target)))].join(' '),
    settings,
    seed,
    shard: shard && {...shard, plan: digestOf(outlines, testCluster)},
    replay,
    plansDir,
  });
  for (const message of [...passedOver, ...(testCluster.sandbox?.coverageNotes ?? [])])
    history.append({type: 'limit', message});
}

/** The same for all shards that vary the same fields in the same scenarios. */
function digestOf(outlines: Outline[], testCluster: TestCluster): string {
  const tried = outlines.map((each) => summaryOf(each, testCluster)).map(({vary, scenarios}) => [vary, scenarios]);
  return createHash('sha256').update(JSON.stringify(tried)).digest('hex').slice(0, 8);
}
