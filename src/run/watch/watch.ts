import type {Report} from '../../model/report.js';
import type {Cluster} from '../../kube/cluster.js';
import {connect, type ConnectOptions} from '../../kube/connect.js';
import {discover} from '../../kube/discovery.js';
import {openSession, type Session, type SessionOptions} from '../session/session.js';
import {showElapsed} from '../../model/words.js';
import type {SourceOptions} from '../session/live-sources.js';
import {waitForEnd, type Ending} from './ending.js';
import {watchObjects} from './objects.js';
import {resolveWanted, whereOf, type Request} from './wanted.js';
import {WatchedWrites} from './writes.js';

export interface WatchOptions extends Request, SourceOptions, SessionOptions, Ending {
  connect: ConnectOptions;
}

/** Runs one watch to its end. */
export async function runWatch(options: WatchOptions): Promise<Report> {
  const cluster = await connect(options.connect);
  try {
    const session = openSession(options);
    try {
      return await observe(cluster, session, options);
    } finally {
      session.abandon();
    }
  } finally {
    cluster.close();
  }
}

async function observe(cluster: Cluster, session: Session, options: WatchOptions): Promise<Report> {
  const {history, progress} = session;
  const {signal, settings, selector} = options;
  const subject = [...options.targets, ...(selector ? ['-l', selector] : [])].join(' ');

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
    await writes.sources.open(wanted.clusterWide ? undefined : wanted.namespace, signal);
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

function untilOf({untilConverged, forMs}: WatchOptions): string {
  if (untilConverged) return 'until it converges';
  return forMs === undefined ? 'until Ctrl-C' : `for ${showElapsed(forMs)}`;
}
