import {setTimeout as sleep} from 'node:timers/promises';
import {uidOf} from '../history/object.js';
import {hasCode} from '../kube/api-error.js';
import {pathOf, type Cluster} from '../kube/cluster.js';
import {PODS} from '../kube/core.js';
import {follow} from '../kube/follow.js';
import {NODE_NAME, nodeObject} from './node-object.js';
import {hasEnded, phaseFor, podStatus, type Phase, type Pod} from './pod-status.js';

const ADDRESSES = 65_534;

/** A Pod and what was already done for it, since the watch shows our own writes late. */
interface Tenant {
  pod: Pod;
  ip: string;
  busy: boolean;
  bound?: boolean;
  reported?: string;
  removed?: boolean;
}

/**
 * Plays scheduler and kubelet, until the signal aborts, with three writes in a Pod's life: bind, report, remove.
 * None carries a resourceVersion, so none conflicts with a controller's.
 */
export async function startNode(cluster: Cluster, version: string, signal: AbortSignal): Promise<void> {
  const tenants = new Map<string, Tenant>();
  const taken = new Set<string>();
  let lastAddress = 0;

  /** From a range set aside for testing, so a controller that dials a Pod reaches nobody's machine. */
  function takeAddress(): string {
    let ip;
    do {
      lastAddress = (lastAddress % ADDRESSES) + 1;
      ip = `198.18.${lastAddress >> 8}.${lastAddress & 255}`;
    } while (taken.has(ip) && taken.size < ADDRESSES);
    taken.add(ip);
    return ip;
  }

  async function serve(tenant: Tenant): Promise<void> {
    tenant.busy = true;
    let served;
    for (let failures = 0; served !== tenant.pod && tenants.has(uidOf(tenant.pod)) && !signal.aborted;) {
      const {pod} = tenant;
      try {
        await advance(cluster, tenant);
        served = pod;
      } catch (error) {
        // The Pod was deleted, replaced or bound meanwhile, and the watch will say so.
        if (hasCode(error, 404, 409)) served = pod;
        else await sleep(Math.min(100 * 2 ** failures++, 10_000), undefined, {ref: false});
      }
    }
    tenant.busy = false;
  }

  await cluster.request('POST', '/api/v1/nodes', {body: nodeObject(version)});
  await follow(cluster, PODS, {
    signal,
    onEvent(event, object) {
      const uid = uidOf(object);
      const tenant = tenants.get(uid) ?? {pod: object as Pod, ip: takeAddress(), busy: false};
      if (event === 'deleted') {
        tenants.delete(uid);
        taken.delete(tenant.ip);
        return;
      }
      tenant.pod = object as Pod;
      tenants.set(uid, tenant);
      if (!tenant.busy) void serve(tenant);
    },
  });
}

async function advance(cluster: Cluster, tenant: Tenant): Promise<void> {
  const {pod} = tenant;
  const {namespace, name, uid, deletionTimestamp, deletionGracePeriodSeconds, finalizers} = pod.metadata;

  const report = async (phase: Phase) => {
    const status = podStatus(pod, phase, tenant.ip);
    const text = JSON.stringify(status);
    if (hasEnded(pod) || tenant.reported === text) return;
    await cluster.request('PATCH', pathOf(PODS, namespace, name, 'status'), {
      // Merges conditions by type, which keeps those that others have set.
      contentType: 'application/strategic-merge-patch+json',
      body: {metadata: {uid}, status},
    });
    tenant.reported = text;
  };

  if (!pod.spec.nodeName) {
    if (tenant.bound || deletionTimestamp || !isSchedulable(pod)) return;
    await cluster.request('POST', pathOf(PODS, namespace, name, 'binding'), {
      body: {apiVersion: 'v1', kind: 'Binding', metadata: {name, uid}, target: {kind: 'Node', name: NODE_NAME}},
    });
    tenant.bound = true;
  } else if (pod.spec.nodeName === NODE_NAME && !deletionTimestamp) {
    await report(phaseFor(pod));
  } else if (pod.spec.nodeName === NODE_NAME && !tenant.removed) {
    // Whoever holds a finalizer, as the Job controller does, may wait to see the Pod end.
    if (finalizers?.length) await report('Failed');
    if (deletionGracePeriodSeconds) {
      await cluster.request('DELETE', pathOf(PODS, namespace, name), {
        body: {gracePeriodSeconds: 0, preconditions: {uid}},
      });
    }
    tenant.removed = true;
  }
}

/** The node stands for any node, whatever a Pod selects, unless the Pod names another, as a DaemonSet's can. */
function isSchedulable({spec}: Pod): boolean {
  const terms = spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];
  const named = terms
    .flatMap((term) => term.matchFields ?? [])
    .flatMap(({operator, values = []}) => (operator === 'In' ? values : []));
  return !spec.schedulingGates?.length && (named.length === 0 || named.includes(NODE_NAME));
}
