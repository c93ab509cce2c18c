import type {Report} from '../judge/report.js';
import type {Cluster} from '../kube/cluster.js';
import {connect, type ConnectOptions} from '../kube/connect.js';
import {discover} from '../kube/discovery.js';
import {keepHeapSmall} from '../process/small-heap.js';
import type {ReportFiles} from '../report/files/report-files.js';
import type {Output} from '../report/printer.js';
import {openSession, type Session} from '../report/session.js';
import {duration} from '../report/words.js';
import type {SourceOptions} from '../sources/live-sources.js';
import {waitForEnd, type Ending} from './ending.js';
import {watchObjects} from './objects.js';
import {resolveWanted, whereOf, type Request} from './wanted.js';
import {WatchedWrites} from './writes.js';

export interface WatchOptions extends Request, SourceOptions, Ending {
  connect: ConnectOptions;
  output: Output;
  record?: string;
  reports?: ReportFiles;
}

/** Runs one watch to its end, and prints it. */
export async function runWatch(options: WatchOptions): Promise<Report> {
  keepHeapSmall();
  const cluster = await connect(options.connect);
  try {
    const {output, record, reports} = options;
    const session = await openSession({output, record, reports, live: true});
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

  // Ctrl-C cancels the set-up. After that the watches outlive it, until the last writes have been placed.
  const watches = new AbortController();
  const cancel = (): void => {
    watches.abort();
    cluster.close();
  };
  signal.throwIfAborted();
  signal.addEventListener('abort', cancel);
  let writes: WatchedWrites | undefined;
  try {
    if (process.stderr.isTTY) progress.update(`Looking for ${subject}`);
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
  return forMs === undefined ? 'until Ctrl-C' : `for ${duration(forMs)}`;
}
