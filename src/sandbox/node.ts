import {uidOf, type JsonMap, type KubeObject} from '../model/object.js';
import {SANDBOX_POD_RANGE} from '../model/sandbox-addresses.js';
import {whyUnschedulable} from '../model/unstartable.js';
import {hasCode} from '../kube/api-error.js';
import {pathOf, type Cluster} from '../kube/cluster.js';
import {PODS} from '../kube/core.js';
import {follow} from '../kube/follow.js';
import {NODE_NAME} from './node-object.js';
import {hasEnded, phaseFor, podStatus, unschedulableStatus, type Pod} from './pod-status.js';
import type {Storage} from './storage.js';
import {workQueue} from './work-queue.js';

const ADDRESSES = 65_534;

/** A Pod and what was already done for it, since the watch shows our own writes late. */
interface PodState {
  pod: Pod;
  ip: string;
  bound?: boolean;
  reported?: string;
  removed?: boolean;
}

/**
 * Simulates the scheduler and the kubelet, until the signal aborts, with three writes in a Pod's life: bind,
 * report status, delete. None carries a resourceVersion, so none conflicts with a controller's write.
 */
export async function startNode(
  cluster: Cluster,
  node: KubeObject,
  storage: Storage,
  signal: AbortSignal,
): Promise<void> {
  const states = new Map<string, PodState>();
  const taken = new Set<string>();
  let lastAddress = 0;

  function takeAddress(): string {
    let ip;
    do {
      lastAddress = (lastAddress % ADDRESSES) + 1;
      ip = SANDBOX_POD_RANGE.replace('0.0/16', `${lastAddress >> 8}.${lastAddress & 255}`);
    } while (taken.has(ip) && taken.size < ADDRESSES);
    taken.add(ip);
    return ip;
  }

  const enqueue = workQueue(async (uid) => {
    const state = states.get(uid);
    if (!state) return;
    await advance(cluster, storage, state).catch((error: unknown) => {
      // The Pod was deleted, replaced or bound meanwhile, and the watch will say so.
      if (!hasCode(error, 404, 409)) throw error;
    });
  }, signal);

  await cluster.request('POST', '/api/v1/nodes', {body: node});
  await follow(cluster, PODS, {
    signal,
    onEvent(event, object) {
      const uid = uidOf(object);
      const state = states.get(uid) ?? {pod: object as Pod, ip: takeAddress()};
      if (event === 'deleted') {
        states.delete(uid);
        taken.delete(state.ip);
        return;
      }
      state.pod = object as Pod;
      states.set(uid, state);
      enqueue(uid);
    },
  });
}

async function advance(cluster: Cluster, storage: Storage, state: PodState): Promise<void> {
  const {pod} = state;
  const {namespace, name, uid, deletionTimestamp, deletionGracePeriodSeconds, finalizers} = pod.metadata;

  const report = async (status: JsonMap) => {
    const text = JSON.stringify(status);
    if (hasEnded(pod) || state.reported === text) return;
    await cluster.request('PATCH', pathOf(PODS, namespace, name, 'status'), {
      // Merges conditions by type, which keeps those that others have set.
      contentType: 'application/strategic-merge-patch+json',
      body: {metadata: {uid}, status},
    });
    state.reported = text;
  };

  if (!pod.spec.nodeName) {
    if (state.bound || deletionTimestamp || !isForThisNode(pod)) return;
    const why = whyUnschedulable(pod.spec);
    if (why !== undefined) return report(unschedulableStatus(pod, why));
    // A controller may take a running Pod as a sign that its claims are bound.
    for (const {persistentVolumeClaim: claim} of pod.spec.volumes ?? []) {
      if (claim) await storage.untilBound(namespace, claim.claimName);
    }
    await cluster.request('POST', pathOf(PODS, namespace, name, 'binding'), {
      body: {apiVersion: 'v1', kind: 'Binding', metadata: {name, uid}, target: {kind: 'Node', name: NODE_NAME}},
    });
    state.bound = true;
  } else if (pod.spec.nodeName === NODE_NAME && !deletionTimestamp) {
    await report(podStatus(pod, phaseFor(pod), state.ip));
  } else if (pod.spec.nodeName === NODE_NAME && !state.removed) {
    // A controller that holds a finalizer, such as the Job controller, may wait to see the Pod end.
    if (finalizers?.length) await report(podStatus(pod, 'Failed', state.ip));
    if (deletionGracePeriodSeconds) {
      await cluster.request('DELETE', pathOf(PODS, namespace, name), {
        body: {gracePeriodSeconds: 0, preconditions: {uid}},
      });
    }
    state.removed = true;
  }
}

/** Not while it has a scheduling gate, nor if its affinity names another node, as that of a DaemonSet's Pod can. */
function isForThisNode({spec}: Pod): boolean {
  const terms = spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];
  const named = terms
    .flatMap((term) => term.matchFields ?? [])
    .flatMap(({operator, values = []}) => (operator === 'In' ? values : []));
  return !spec.schedulingGates?.length && (named.length === 0 || named.includes(NODE_NAME));
}
