import type {Report} from '../../model/report.js';
import type {Cluster} from '../../kube/cluster.js';
import {connect, type ConnectOptions} from '../../kube/connect.js';
import {discover} from '../../kube/discovery.js';
import {openSession, type Session, type SessionOptions} from '../session/session.js';
import {Warnings} from '../../sources/events/warnings.js';
import type {SourceOptions} from '../session/live-sources.js';
import {untilOf, waitForEnd, type Ending} from './ending.js';
import {watchObjects} from './objects.js';
import {observeEverything} from './overview/overview.js';
import {resolveWanted, whereOf, type Request} from './wanted.js';
import {WatchedWrites} from './writes.js';

export interface WatchOptions extends Request, SourceOptions, SessionOptions, Ending {
  connect: ConnectOptions;
  /** How the user named the targets. */
  subject: string;
  /** There is no target: every kind is watched, for what is wrong. */
  isOverview: boolean;
}

/** Runs one watch to its end. */
export async function runWatch(options: WatchOptions): Promise<Report> {
  const cluster = await connect(options.connect);
  try {
    const session = openSession(options);
    try {
      return await (options.isOverview ? observeEverything : observe)(cluster, session, options);
    } finally {
      session.abandon();
    }
  } finally {
    cluster.close();
  }
}

async function observe(cluster: Cluster, session: Session, options: WatchOptions): Promise<Report> {
  const {history, progress} = session;
  const {signal, settings, subject} = options;

  // The signal cancels the set-up. After that the watches outlive it, until the last writes have been matched to their objects.
  const watches = new AbortController();
  const cancel = (): void => {
    watches.abort();
    cluster.close();
  };
  signal.throwIfAborted();
  signal.addEventListener('abort', cancel);
  let writes: WatchedWrites | undefined;
  try {
    if (options.showsBriefSteps) progress.update(`Looking for ${subject}`);
    const discovery = await discover(cluster);
    const wanted = resolveWanted(options, discovery, cluster.namespace);
    const objects = await watchObjects(cluster, discovery, wanted, history, watches.signal);
    signal.removeEventListener('abort', cancel);

    history.append({type: 'run', command: 'watch', subject, settings});
    writes = new WatchedWrites(cluster, objects.tree, wanted, session, options);
    const [only, ...others] = wanted.namespaces;
    await writes.sources.open(
      wanted.clusterWide || others.length > 0 ? undefined : only,
      signal,
      new Warnings(history),
    );
    objects.open();
    let controllerExited = false;
    await writes.sources.runController(signal, ({event}) => (controllerExited ||= event === 'exited'));

    progress.stop();
    const nothing = objects.targets === 0 ? ' Nothing matches yet.' : '';
    progress.note(`Watching ${subject}${whereOf(wanted, wanted.targets)} ${untilOf(options)}.${nothing}`);
    const {reason, confirmed} = await waitForEnd(session, objects, options, () => controllerExited);
    const endedAt = Date.now();
    await writes.drain();
    // The time that a slow source took would count as quiet.
    if (confirmed && Date.now() - endedAt > settings.quietMs / 2) await objects.confirm();
    objects.close();
    return await session.finish(reason);
  } catch (error) {
    session.abandon();
    if (watches.signal.aborted) signal.throwIfAborted();
    throw error;
  } finally {
    signal.removeEventListener('abort', cancel);
    watches.abort();
    await writes?.close();
  }
}
