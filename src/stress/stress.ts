import {randomInt} from 'node:crypto';
import {setMaxListeners} from 'node:events';
import type {KubeObject} from '../history/object.js';
import type {Write} from '../history/write.js';
import type {Report} from '../judge/report.js';
import {discover} from '../kube/discovery.js';
import {printableJson, printableLines} from '../report/printable.js';
import {openSession, type Session} from '../report/session.js';
import {LiveSources} from '../sources/live-sources.js';
import {askConsent} from './consent.js';
import {experiment} from './experiment.js';
import {install} from './install.js';
import {Attribution} from './lab/attribution.js';
import {Cleanup} from './lab/cleanup.js';
import {Lab} from './lab/lab.js';
import {Observer} from './lab/observer.js';
import {RUN_LABEL} from './lab/site.js';
import type {StressOptions} from './options.js';
import {drawPlan, planOf, summaryOf, type Plan} from './plan.js';
import {argumentFor} from './subject/subject.js';
import {openVenue, type Venue} from './venue.js';

/** Ends the trials early, for a reason that is in the history. */
class Halted extends Error {}

/** Runs one stress to its end, and prints it. A dry run prints the plan, and gives no report. */
export async function runStress(options: StressOptions, manifests: KubeObject[]): Promise<Report | undefined> {
  const session = await openSession({
    output: options.output,
    record: options.dryRun ? undefined : options.record,
    live: false,
  });
  const run = newRunId();
  /** Last in, first out, whatever happens. */
  const closing: Array<() => unknown> = [() => session.abandon()];
  try {
    const venue = await openVenue(options, manifests, run, session.progress, closing);
    const {cluster, sandbox} = venue;
    const plan = planOf(options, venue.subject, venue.discovery);
    const summary = summaryOf(
      plan,
      sandbox ? `a sandbox of Kubernetes ${sandbox.version}` : `${cluster.context} (${cluster.server})`,
      cluster.namespace,
    );
    session.progress.stop();
    if (options.dryRun) {
      process.stdout.write(
        `${options.output === 'text' ? printableLines(drawPlan(summary)) : printableJson({plan: summary})}\n`,
      );
      return undefined;
    }
    if (!sandbox) await askConsent(summary, options.yes, options.signal);
    return await conduct(options, venue, plan, session, run, closing);
  } finally {
    for (const close of closing.reverse()) await close();
    session.progress.stop();
  }
}

async function conduct(
  options: StressOptions,
  {cluster, sandbox, subject}: Venue,
  plan: Plan,
  session: Session,
  run: string,
  closing: Array<() => unknown>,
): Promise<Report> {
  const {history, judge, progress} = session;
  const {settings, seed, replay, signal} = options;
  const [halt, watches] = [new AbortController(), new AbortController()];
  setMaxListeners(0, halt.signal);
  const stop = (): void => halt.abort(new Halted());
  for (const each of [signal, session.failed]) each.addEventListener('abort', stop);
  signal.throwIfAborted();
  closing.push(() => watches.abort());

  const attribution = new Attribution(run);
  const observer = new Observer(history, attribution, subject);
  const cleanup = new Cleanup(cluster, sandbox !== undefined);
  const onWrite = (write: Write, at: number): void => observer.takeWrite(write, at);
  history.append({type: 'run', command: 'stress', subject: argumentFor(subject.target), settings, seed, replay});
  for (const message of sandbox?.limits ?? []) history.append({type: 'limit', message});
  void sandbox?.failure.then((message) => {
    history.append({type: 'limit', message, inconclusive: true});
    stop();
  });

  const auditLogs = [...(sandbox ? [sandbox.auditLog] : []), ...options.auditLogs];
  const sources = new LiveSources({cluster, history, progress, onWrite}, {...options, auditLogs});
  closing.push(() => sources.close());
  const namespace = options.sameNamespace ? cluster.namespace : undefined;
  try {
    try {
      await sources.open(namespace, halt.signal);
      await install(cluster, subject.shared, run, (manifest) => cleanup.noteShared(manifest), halt.signal);
      await sources.runController(halt.signal, ({event}) => {
        if (event !== 'exited') return;
        cleanup.controllerGone = true;
        stop();
      });
      // The controller may have installed kinds of its own.
      const {types} = await discover(cluster);
      await observer.start(cluster, types, namespace, watches.signal);
      const lab = new Lab({
        run,
        cluster,
        subject,
        history,
        judge,
        settings,
        attribution,
        observer,
        cleanup,
        layout: plan.layout,
        halt,
      });
      await experiment(lab, plan, progress);
    } catch (error) {
      if (!(error instanceof Halted) && !(halt.signal.reason instanceof Halted)) throw error;
    }
    await sources.finish();
    observer.close();
    return await session.finish(signal.aborted || session.failed.aborted ? 'interrupted' : 'finished');
  } finally {
    stop();
    if (!sandbox) progress.update('Cleaning up');
    await cleanup.removeAll(attribution.copies);
    if (!sandbox && cleanup.leftovers.length > 0) {
      progress.note(
        `Could not remove everything. What is left has the label ${RUN_LABEL}=${run}:\n  ${cleanup.leftovers.join('\n  ')}`,
      );
    }
  }
}

/** Without vowels, so that it spells nothing, and can't be part of a word in an object. */
function newRunId(): string {
  const letters = 'bcdfghjklmnpqrstvwxz';
  return Array.from({length: 5}, () => letters[randomInt(letters.length)]).join('');
}
