import {setTimeout as sleep} from 'node:timers/promises';
import type {SourceOpened} from '../../../model/entry.js';
import {uidOf, type KubeObject} from '../../../model/object.js';
import {hasCode} from '../../../kube/api-error.js';
import {pathOf} from '../../../kube/cluster.js';
import {PODS} from '../../../kube/core.js';
import {follow, type FollowEvent} from '../../../kube/follow.js';
import {showList} from '../../../model/words.js';
import {UserError} from '../../../model/user-error.js';
import {mapOf} from '../../../kube/body-facts.js';
import {continueWithout, type OpenSource, type SourceContext} from '../../source.js';
import {ContainerLog} from './container-log.js';
import {podsOf, type Workload} from './workload.js';

/** How long startup waits for the first logs, so that an unresponsive node doesn't block the run. */
const STARTUP_TIMEOUT_MS = 5000;

interface ContainerStatus {
  name: string;
  restartCount?: number;
  state?: {running?: object; terminated?: object};
}

/** Follows every container of a workload's Pods. It counts as a source only once some log has been read. */
export async function openPodLogs(
  context: SourceContext,
  source: SourceOpened,
  {type, name, namespace}: Workload,
  newListener: (pod: string) => (line: string) => void,
  onCut: () => void,
): Promise<OpenSource | undefined> {
  const {cluster, history, progress, signal} = context;
  const logs = new Map<string, ContainerLog>();
  /** For each container whose log has never been read, the reason. */
  const unread = new Map<string, string>();
  let alive = false;

  const explain = (error: UserError): string => {
    const needs = `"get" on ${type.resource} and pods/log, and "list" and "watch" on pods`;
    return hasCode(error, 403) ? `Reading it needs ${needs}, in namespace ${namespace}.` : error.message;
  };

  function start(pod: string, container: string, state: ConstructorParameters<typeof ContainerLog>[1]): ContainerLog {
    const [path, label] = [pathOf(PODS, namespace, pod, 'log'), `${pod}/${container}`];
    unread.set(label, `The request for the log of ${label} got no response.`);
    const onAttempt = (failure?: UserError): void => {
      if (failure) return void (unread.has(label) && unread.set(label, explain(failure)));
      unread.delete(label);
      if (!alive) history.append(source);
      alive = true;
    };
    return new ContainerLog({cluster, path, container, signal, onLine: newListener(pod), onCut, onAttempt}, state);
  }

  function onEvent(event: FollowEvent, pod: KubeObject): void {
    const statuses = (mapOf(pod.status).containerStatuses ?? []) as unknown as ContainerStatus[];
    for (const {name: container, restartCount: restarts = 0, state = {}} of statuses) {
      const key = `${uidOf(pod)}/${container}`;
      const [log, running] = [logs.get(key), state.running !== undefined];
      if (event === 'deleted') {
        log?.end();
        logs.delete(key);
      } else if (log) {
        log.update({restarts, running});
      } else if (running || state.terminated || restarts > 0) {
        logs.set(key, start(pod.metadata.name, container, {restarts, running, old: event === 'listed'}));
      }
    }
  }

  try {
    const workload = await cluster.request('GET', pathOf(type, namespace, name), {signal});
    await follow(cluster, PODS, {...podsOf(workload), namespace, signal, onEvent});
  } catch (error) {
    if (signal.aborted) return undefined;
    if (!(error instanceof UserError)) throw error;
    const absent = `${error.message} in namespace ${namespace}. If it runs elsewhere, pass --logs-namespace.`;
    return continueWithout(context, source, hasCode(error, 404) ? absent : explain(error));
  }
  const timeout = sleep(STARTUP_TIMEOUT_MS, undefined, {signal, ref: false}).catch(() => undefined);
  await Promise.race([Promise.all([...logs.values()].map(({positioned}) => positioned)), timeout]);

  const why = (): string => [...unread.values()][0] ?? `It has no running Pod in namespace ${namespace}.`;
  if (!alive) progress.note(`Nothing from --logs ${source.detail} so far. ${why()}`);
  return {
    close() {
      if (!alive) return history.append({...source, unavailable: why()});
      if (unread.size === 0) return;
      history.append({type: 'limit', message: `These logs were not read: ${showList([...unread.keys()])}. ${why()}`});
    },
  };
}
