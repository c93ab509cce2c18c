import {setTimeout as sleep} from 'node:timers/promises';
import pMap from 'p-map';
import {hasCode} from '../../../kube/api-error.js';
import type {Cluster, ResourceType} from '../../../kube/cluster.js';
import {discover} from '../../../kube/discovery.js';
import {follow, type Following} from '../../../kube/follow.js';
import {PARALLEL_LISTS} from '../../../kube/list.js';
import type {NewEntry} from '../../../model/entry.js';
import type {Report} from '../../../model/report.js';
import {NOISY_RESOURCES} from '../../../model/resource.js';
import {UserError} from '../../../model/user-error.js';
import {showList} from '../../../model/words.js';
import type {Write} from '../../../model/write.js';
import {writeEntryOf} from '../../../sources/indirect-writes.js';
import {LiveSources, type SourceOptions} from '../../session/live-sources.js';
import type {Session} from '../../session/session.js';
import {untilOf, type Ending} from '../ending.js';
import {isWatchable} from '../wanted.js';
import {CloseWatches} from './close-watches.js';

const POLL_MS = 100;
/** A stuck write may be tried only every 1,000s, so the audit log's past is needed to see it soon. */
const RECENT_AUDIT_BYTES = 64 * 1024 * 1024;
const MOST_KINDS_NAMED = 10;
const SCOPE =
  'This looks only for fights, loops and stuck writes. To learn whether something has converged, name it or its type.';

/** Looks for fights, loops and stuck writes on every kind, in one namespace or in all. */
export async function observeEverything(
  cluster: Cluster,
  session: Session,
  options: SourceOptions & Ending & {allNamespaces: boolean},
): Promise<Report> {
  const {history, progress, failed} = session;
  const {signal, settings, forMs = Infinity} = options;
  const namespace = options.allNamespaces ? undefined : cluster.namespace;
  const subject = namespace === undefined ? 'all in all namespaces' : `all in namespace ${namespace}`;
  const types = (await discover(cluster)).types.filter(
    (type) => isWatchable(type) && (type.namespaced || namespace === undefined) && !NOISY_RESOURCES.has(type.resource),
  );
  const byResource = new Map(types.map((type) => [type.resource, type]));
  const [closeWatches, stopped] = [new CloseWatches(cluster, history), new AbortController()];
  const startedAt = Date.now();

  function onWrite(write: Write, at: number): void {
    if (namespace !== undefined && write.namespace !== namespace) return;
    const isPast = at < startedAt;
    history.append({...writeEntryOf(write, undefined), ...(isPast && {background: true})}, at);
    // A write that changes nothing shows in no watch.
    const type = write.code === 200 && !isPast ? byResource.get(write.resource) : undefined;
    if (type && write.name !== undefined) closeWatches.note(type, write.namespace, write.name, Date.now());
  }

  const sources = new LiveSources(
    {cluster, history, progress, onWrite},
    {...options, recentAuditBytes: RECENT_AUDIT_BYTES},
  );
  try {
    history.append({type: 'run', command: 'watch', subject, settings, overview: true});
    if (options.showsBriefSteps) progress.update(`Looking for ${subject}`);
    const {watches, notes} = await followAll(cluster, types, namespace, closeWatches, stopped.signal, signal);
    for (const note of [{type: 'limit', message: SCOPE} as const, ...notes]) history.append(note);
    await sources.openGiven(signal);
    let controllerExited = false;
    await sources.runController(signal, ({event}) => (controllerExited ||= event === 'exited'));
    progress.stop();
    progress.note(`Watching ${subject} for fights, loops and stuck writes ${untilOf(options)}.`);

    const end = Date.now() + forMs;
    while (Date.now() < end && !signal.aborted && !failed.aborted && !controllerExited) await sleep(POLL_MS);
    await sources.finish();
    const down = [...watches].flatMap(([resource, following]) => (following.outage() ? resource : []));
    const doubts = [
      down.length > 0 && `The watch on ${showList(down)} was down when the run ended.`,
      closeWatches.wasFull && 'Too many objects were busy at once to follow them all. Watch one namespace or type.',
    ];
    for (const message of doubts) if (message) history.append({type: 'limit', message, inconclusive: true});
    return await session.finish(signal.aborted || failed.aborted ? 'interrupted' : 'finished');
  } finally {
    stopped.abort();
    closeWatches.close();
    await sources.close();
  }
}

/** Watches only metadata, from now on. Nothing is listed, so the cost doesn't depend on how many objects there are. */
async function followAll(
  cluster: Cluster,
  types: ResourceType[],
  namespace: string | undefined,
  closeWatches: CloseWatches,
  signal: AbortSignal,
  cancel: AbortSignal,
): Promise<{watches: Map<string, Following>; notes: NewEntry[]}> {
  const watches = new Map<string, Following>();
  const [forbidden, failures]: [string[], string[]] = [[], []];
  const start = async (type: ResourceType): Promise<void> => {
    try {
      const following = await follow(cluster, type, {
        namespace,
        signal,
        changesOnly: true,
        batchWhenBusy: true,
        onEvent: (_event, {metadata}) => closeWatches.note(type, metadata.namespace, metadata.name, Date.now()),
      });
      watches.set(type.resource, following);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (hasCode(error, 403)) forbidden.push(type.resource);
      else failures.push(`${type.resource} are not seen: ${error.message}`);
    }
  };
  await pMap(types, start, {concurrency: PARALLEL_LISTS, signal: cancel});
  const where = namespace === undefined ? 'cluster-wide' : `in namespace ${namespace}`;
  if (watches.size === 0)
    throw new UserError(failures[0] ?? `No kind can be watched. Ask for "list" and "watch" ${where}.`);
  const kinds = showList(forbidden.sort(), MOST_KINDS_NAMED);
  if (kinds) failures.unshift(`These kinds are not seen without "list" and "watch" on them ${where}: ${kinds}.`);
  return {watches, notes: failures.map((message) => ({type: 'limit', message}))};
}
