import {randomInt} from 'node:crypto';
import {setMaxListeners} from 'node:events';
import type {Write} from '../history/write.js';
import type {Report} from '../judge/report.js';
import {showList} from '../judge/words.js';
import {discover} from '../kube/discovery.js';
import {openSession, type Session} from '../report/session.js';
import {LiveSources} from '../sources/live-sources.js';
import {messageOf} from '../user-error.js';
import {askConsent} from './consent.js';
import {dryRun} from './dry-run.js';
import {experiment} from './experiment.js';
import {install} from './install.js';
import {Attribution} from './lab/attribution.js';
import {Cleanup} from './lab/cleanup.js';
import {commandsSwitch} from './lab/commands-switch.js';
import {Halted, Lab} from './lab/lab.js';
import {Observer} from './lab/observer.js';
import {RUN_LABEL} from './lab/site.js';
import type {StressOptions} from './options.js';
import {placeOf} from './place.js';
import {summaryOf, type Plan} from './plan.js';
import {makePlans} from './planner.js';
import {argumentFor} from './subject/subject.js';
import {openVenue, type Venue} from './venue.js';

const LINES_SHOWN = 10;

/** Runs one stress to its end, and prints it. A dry run prints the plan, and gives no report. */
export async function runStress(options: StressOptions): Promise<Report | undefined> {
  const session = await openSession({
    output: options.output,
    record: options.dryRun ? undefined : options.record,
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
    if (!venue.sandbox)
      await askConsent(
        plans.map((plan) => summaryOf(plan, venue)),
        options.yes,
        options.signal,
      );
    return await conduct(options, venue, plans, session, run, closing);
  } finally {
    for (const close of closing.reverse()) await close();
    session.progress.stop();
  }
}

async function conduct(
  options: StressOptions,
  {cluster, sandbox, subjects}: Venue,
  plans: Plan[],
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
  const observer = new Observer(history, attribution, subjects);
  const cleanup = new Cleanup(cluster, sandbox !== undefined, settings.timeoutMs);
  const onWrite = (write: Write, at: number): void => observer.takeWrite(write, at);
  const subject = subjects.map(({target}) => argumentFor(target)).join(' ');
  history.append({type: 'run', command: 'stress', subject, settings, seed, replay});
  for (const message of sandbox?.limits ?? []) history.append({type: 'limit', message});
  void sandbox?.failure.then((message) => {
    history.append({type: 'limit', message, inconclusive: true});
    stop();
  });

  history.listen((entry) => {
    if (entry.type !== 'controller') return;
    cleanup.upSince = {started: entry.at, stopped: Infinity, exited: -Infinity}[entry.event];
    if (entry.event === 'exited') stop();
  });
  const commands = options.restart && commandsSwitch(options.restart, history);

  const auditLogs = [...(sandbox ? [sandbox.auditLog] : []), ...options.auditLogs];
  const sources = new LiveSources({cluster, history, progress, onWrite}, {...options, auditLogs});
  closing.push(() => sources.close());
  const namespace = options.sameNamespace ? cluster.namespace : undefined;
  try {
    try {
      await sources.open(namespace, halt.signal);
      await install(
        cluster,
        subjects.flatMap(({shared}) => shared),
        run,
        (manifest) => cleanup.noteShared(manifest),
        halt.signal,
      );
      await sources.runController(halt.signal, () => {});
      // The controller may have installed kinds of its own.
      const {types} = await discover(cluster);
      await observer.start(cluster, types, namespace, watches.signal);
      const {tap, controller} = sources;
      const own = controller && {
        prompt: true,
        stop: () => controller.stop(),
        kill: () => controller.kill(),
        start: () => controller.start(),
      };
      const rig = {tap, controller: own ?? commands, collectsGarbage: sandbox?.collectsGarbage ?? true};
      const shared = {run, cluster, history, judge, settings, attribution, observer, cleanup, halt, rig};
      for (const plan of plans) {
        const place = await placeOf(plan, {cluster, sandbox}, tap, history);
        if (place) await experiment(new Lab({...shared, ...place, subject: plan.subject}), plan, progress);
      }
    } catch (error) {
      if (!(error instanceof Halted) && !(halt.signal.reason instanceof Halted)) throw error;
    }
    await sources.finish();
    observer.close();
    const {findings, scenarios} = judge.report();
    const wentWrong =
      findings.some(({severity}) => severity === 'error') || scenarios.some(({verdict}) => verdict === 'inconclusive');
    const lines = wentWrong && !signal.aborted ? (sources.controller?.output().slice(-LINES_SHOWN) ?? []) : [];
    if (lines.length > 0) progress.note(["The controller's last lines:", ...lines].join('\n  '));
    return await session.finish(signal.aborted || session.failed.aborted ? 'interrupted' : 'finished');
  } finally {
    stop();
    await commands
      ?.start()
      .catch((error: unknown) => progress.note(`The controller may still be stopped. ${messageOf(error)}`));
    cleanup.upSince = sources.controller?.running === false ? -Infinity : Math.min(cleanup.upSince, Date.now());
    if (!sandbox) progress.update('Cleaning up');
    await cleanup.removeAll(attribution.copies);
    if (!sandbox && cleanup.forced.size > 0) {
      progress.note(
        `Removed finalizers that the controller had left, so what they guarded may remain: ${showList(cleanup.forced)}`,
      );
    }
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
