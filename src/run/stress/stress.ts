import {newRunId} from '../../cleanup/run-labels.js';
import type {Report} from '../../model/report.js';
import {openSession} from '../session/session.js';
import {acceptedOutlines} from './accepted.js';
import {StressRun} from './stress-run.js';
import {dryRun, type DryRun} from './dry-run.js';
import type {StressOptions} from './options.js';
import {summaryOf} from './outline.js';
import {makeOutlines} from './planner.js';
import {confine} from './reach/confine.js';
import {surveyCluster} from './reach/survey-cluster.js';
import {openTestCluster} from './cluster/test-cluster.js';
import {readPlans} from './plans/read.js';

/** Runs one stress to its end. */
export async function runStress(options: StressOptions): Promise<Report | DryRun> {
  const session = openSession({...options, record: options.dryRun ? undefined : options.record});
  const run = newRunId();
  /** Last in, first out, whatever happens. */
  const closing: Array<() => unknown> = [() => session.abandon()];
  try {
    const given = await readPlans(options.plans ?? [], options.signal);
    const opened = await openTestCluster(options, run, session.progress, closing);
    const testCluster = opened.sandbox ? opened : await surveyCluster(options, opened, run);
    const note = (text: string): void => session.progress.note(text);
    const planned = await makeOutlines(options, given, testCluster, run, note);
    const plans = testCluster.surroundings ? confine(planned, testCluster.surroundings) : planned;
    session.progress.stop();
    if (options.dryRun) return await dryRun(testCluster, await acceptedOutlines(plans, testCluster, run, note), run);
    const summaries = plans.map((plan) => summaryOf(plan, testCluster));
    if (!testCluster.sandbox) await options.confirm(summaries);
    const stressRun = new StressRun(options, testCluster, session, run);
    closing.push(() => stressRun.close());
    return await stressRun.execute(plans);
  } finally {
    await closeAll(closing);
  }
}

/** If one fails to close, the rest are still closed. */
async function closeAll(closing: Array<() => unknown>): Promise<void> {
  try {
    await closing.pop()?.();
  } finally {
    if (closing.length > 0) await closeAll(closing);
  }
}
