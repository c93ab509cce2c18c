import {setTimeout as sleep} from 'node:timers/promises';
import {rememberCredential} from '../model/conceal.js';
import type {KubeObject} from '../model/object.js';
import {rememberSecret} from '../model/redact.js';
import {hasCode} from '../kube/api-error.js';
import {pathOf, type Cluster} from '../kube/cluster.js';
import {connect} from '../kube/connect.js';
import {ensureNamespace, PODS, SECRETS} from '../kube/core.js';
import {findIn, mountedRefs, type FindData, type OperatorPod} from './pod.js';

const TOKEN_SECONDS = 30 * 24 * 60 * 60;
const SYNC_MS = 500;

/** A connection as the Pod's ServiceAccount, which is made if the manifests lack it. */
export async function connectAs(cluster: Cluster, kubeconfig: string, pod: OperatorPod): Promise<Cluster> {
  const {namespace, serviceAccount: name} = pod;
  const accounts = `/api/v1/namespaces/${namespace}/serviceaccounts`;
  await ensureNamespace(cluster, namespace);
  await cluster.request('POST', accounts, {body: {metadata: {name}}}).catch((error: unknown) => {
    if (!hasCode(error, 409)) throw error;
  });
  const {status} = await cluster.request<{status: {token: string}}>('POST', `${accounts}/${name}/token`, {
    body: {spec: {expirationSeconds: TOKEN_SECONDS}},
  });
  rememberCredential(status.token);
  return connect({kubeconfig, token: status.token, namespace});
}

/**
 * An operator that is told its Pod's name may look the Pod up, for example as the owner of a leader lock. Returns
 * the Pod's UID, if one was created.
 */
export async function createPodIfNamed(cluster: Cluster, pod: OperatorPod): Promise<string | undefined> {
  const {name, namespace, serviceAccount, template, container} = pod;
  const isNamed = container.env.some(({valueFrom}) =>
    /^metadata\.(?:name|uid)$/.test(valueFrom?.fieldRef?.fieldPath ?? ''),
  );
  if (!isNamed) return undefined;
  const spec = {
    serviceAccountName: serviceAccount,
    securityContext: template.spec.securityContext,
    containers: [{name: container.name, image: container.image || name, securityContext: container.securityContext}],
  };
  const body = {metadata: {name, labels: template.metadata?.labels}, spec};
  return (await cluster.request('POST', pathOf(PODS, namespace), {body})).metadata.uid;
}

/** Creates the Secret, or fills the empty one that the manifests have. */
export async function storeSecret(cluster: Cluster, namespace: string, body: KubeObject): Promise<void> {
  await cluster.request('POST', pathOf(SECRETS, namespace), {body}).catch((error: unknown) => {
    if (!hasCode(error, 409)) throw error;
    return cluster.request('PATCH', pathOf(SECRETS, namespace, body.metadata.name), {body});
  });
}

/**
 * Polls the mounted ConfigMaps and Secrets until the signal aborts, as the kubelet does to keep their files current.
 */
export async function followMounted(
  cluster: Cluster,
  pod: OperatorPod,
  onData: (find: FindData) => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  const paths = mountedRefs(pod).map(
    ({kind, name}) => `/api/v1/namespaces/${pod.namespace}/${kind.toLowerCase()}s/${encodeURIComponent(name)}`,
  );
  while (paths.length > 0 && !signal.aborted) {
    // What can't be read or written now is tried again in the next round.
    const read = await Promise.all(paths.map((path) => cluster.request('GET', path, {signal}).catch(() => [])));
    read.flat().forEach(rememberSecret);
    await onData(findIn(read.flat())).catch(() => {});
    await sleep(SYNC_MS, undefined, {signal}).catch(() => {});
  }
}
