import {hasCode} from '../../kube/api-error.js';
import {Copy} from './copies/copy.js';
import {CopyNaming} from './reach/copy-naming.js';
import {summaryOf, type Outline, type OutlineSummary} from './outline.js';
import {ServerDryRun} from './copies/server-dry-run.js';
import type {TestCluster} from './cluster/test-cluster.js';

export interface DryRun {
  plans: OutlineSummary[];
  /** The same plans, by the target that was given. A folder of samples has several. */
  byTarget: OutlineSummary[][];
}

/** The plans, less the values that the server refuses. Outside a sandbox it stores nothing, so it can't try updates. */
export async function dryRun(testCluster: TestCluster, plans: Outline[], run: string): Promise<DryRun> {
  const {cluster, sandbox} = testCluster;
  const summaries: OutlineSummary[] = [];
  for (const [index, plan] of plans.entries()) {
    const {subject, base, variants} = plan;
    const serverDryRun = new ServerDryRun(base);
    const copy = new Copy(
      cluster,
      subject,
      new CopyNaming(run, index, sandbox ? plan.layout : 'renamed', cluster.namespace, subject),
    );
    try {
      await copy.makeNamespace();
      await serverDryRun.creates(copy, variants);
      if (sandbox) await copy.create(base);
      for (const spec of sandbox ? variants : [])
        if (!serverDryRun.dropped.has(spec)) await serverDryRun.update(copy, spec);
    } catch (error) {
      // Its CRD is not installed yet.
      if (!hasCode(error, 404)) throw error;
    }
    summaries.push(summaryOf(plan, testCluster, serverDryRun.dropped));
  }
  const targets = plans.map(({subject}) => testCluster.targets[testCluster.subjects.indexOf(subject)]);
  const byTarget = [...new Set(targets)].map((target) => summaries.filter((_, index) => targets[index] === target));
  return {plans: summaries, byTarget};
}
