import {hasCode} from '../kube/api-error.js';
import {printableJson} from '../report/printable.js';
import {drawPlans} from './draw-plans.js';
import {Copy} from './lab/copy.js';
import {Site} from './lab/site.js';
import type {StressOptions} from './options.js';
import {summaryOf, type Plan} from './plan.js';
import {Rehearsal} from './rehearse.js';
import type {Venue} from './venue.js';

/** Prints the plans, less the values that the server refuses. Outside a sandbox it stores nothing, so it can't try updates. */
export async function dryRun(options: StressOptions, venue: Venue, plans: Plan[], run: string): Promise<void> {
  const {cluster, sandbox} = venue;
  const summaries = [];
  for (const [index, plan] of plans.entries()) {
    const {subject, base, variants} = plan;
    const rehearsal = new Rehearsal(base);
    const copy = new Copy(
      cluster,
      subject,
      new Site(run, index, sandbox ? plan.layout : 'renamed', cluster.namespace, subject),
    );
    try {
      await copy.makeNamespace();
      await rehearsal.creates(copy, variants);
      if (sandbox) await copy.create(base);
      for (const spec of sandbox ? variants : []) if (!rehearsal.dropped.has(spec)) await rehearsal.update(copy, spec);
    } catch (error) {
      // Its CRD is not in yet.
      if (!hasCode(error, 404)) throw error;
    }
    summaries.push(summaryOf(plan, venue, rehearsal.dropped));
  }
  const text = options.output === 'text' ? drawPlans(summaries) : printableJson({plans: summaries});
  (options.planOnStderr ? process.stderr : process.stdout).write(`${text}\n`);
  await options.onPlans?.(summaries);
}
