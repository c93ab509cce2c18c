import {newRunId} from '../cleanup/marks.js';
import type {Report} from '../judge/report.js';
import {openSession} from '../report/session.js';
import {Conductor} from './conductor.js';
import {askConsent} from './consent.js';
import {dryRun} from './dry-run.js';
import type {StressOptions} from './options.js';
import {summaryOf} from './plan.js';
import {makePlans} from './planner.js';
import {openVenue} from './venue.js';

/** Runs one stress to its end, and prints it. A dry run prints the plan, and gives no report. */
export async function runStress(options: StressOptions): Promise<Report | undefined> {
  const session = await openSession({
    output: options.output,
    record: options.dryRun ? undefined : options.record,
    reports: options.reports,
    live: false,
  });
  const run = newRunId();
  /** Last in, first out, whatever happens. */
  const closing: Array<() => unknown> = [() => session.abandon()];
  try {
    const venue = await openVenue(options, run, session.progress, closing);
    const plans = await makePlans(options, venue, run);
    session.progress.stop();
    if (options.dryRun) return void (await dryRun(options, venue, plans, run));
    const summaries = plans.map((plan) => summaryOf(plan, venue));
    if (!venue.sandbox) await askConsent(summaries, options.yes, options.signal);
    const conductor = new Conductor(options, venue, session, run);
    closing.push(() => conductor.close());
    return await conductor.conduct(plans);
  } finally {
    await closeAll(closing);
  }
}

/** One that fails doesn't keep the rest open. */
async function closeAll(closing: Array<() => unknown>): Promise<void> {
  try {
    await closing.pop()?.();
  } finally {
    if (closing.length > 0) await closeAll(closing);
  }
}
