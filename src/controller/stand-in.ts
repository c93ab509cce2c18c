import {mkdir} from 'node:fs/promises';
import type {KubeObject} from '../model/object.js';
import {loopbackCertificate} from '../kube/certificate.js';
import type {Cluster} from '../kube/cluster.js';
import {makeScratchDir} from '../process/scratch.js';
import {Mounts, pathUnder} from './mounts.js';
import {connectAs, createPodIfNamed, followMounted, storeSecret} from './pod-in-sandbox.js';
import {argumentsOf, variablesOf} from './pod-variables.js';
import {findIn, mountsOf, refOfProjection, type OperatorPod} from './pod.js';
import {certificateMounts, CERTS_PATH, linkCertificate, secretsFor, writeCertificate} from './serving-certificate.js';
import {linkFromTmp} from './tmp-links.js';
import {clientsOf, hostOf} from './webhook-clients.js';
import {routeWebhooks, type Webhooks} from './webhooks.js';

/** The operator's installation, as found in the manifests. */
export interface Operator {
  pod?: OperatorPod;
  /** The ConfigMaps and Secrets in the Pod's namespace. */
  data: KubeObject[];
  /** The names of the Secrets that cert-manager would make. */
  issued: string[];
  webhooks?: Webhooks;
  /** The resources of the targets. */
  resources: string[];
  /** The kubeconfig of the sandbox. With none, the cluster is left as it is. */
  sandbox?: string;
}

/** What the controller's command gets in place of a Pod. */
export interface StandIn {
  /** Its whole environment. */
  env: NodeJS.ProcessEnv;
  /** For `{args}`. */
  args?: string[];
  /** For `{certs}`. */
  certs?: string;
  identity?: Cluster;
}

/** Sets up what the Pod would have had. Adds a clean-up function to `closing` for each thing that it opens. */
export async function prepareStandIn(
  cluster: Cluster,
  operator: Operator,
  closing: Array<() => unknown>,
): Promise<StandIn> {
  const {pod, webhooks, issued, sandbox} = operator;
  const scratch = await makeScratchDir();
  closing.push(() => scratch.remove());
  const root = scratch.path;
  const hosts = new Set(webhooks?.objects.flatMap(clientsOf).map(hostOf));
  const certificate = await loopbackCertificate(undefined, [...hosts]);
  const mounted = pod ? certificateMounts(pod, issued) : [];
  const unfilled = mounted.filter(({secret}) => !webhooks?.hasOwnCertificate || issued.includes(secret));
  const secrets = secretsFor(unfilled, findIn(operator.data), certificate);

  const TMPDIR = pathUnder(root, '/tmp');
  await mkdir(TMPDIR);
  const own = pod && (await preparePod(cluster, {...operator, pod}, {root, secrets}, closing));
  await (webhooks?.hasOwnCertificate ? linkCertificate(root, mounted) : writeCertificate(root, certificate));
  // Webhooks are installed last, because they make writes fail until the controller is up.
  if (webhooks && sandbox) await routeWebhooks(cluster, webhooks, certificate.ca);
  return {...own, env: {...own?.env, ...process.env, TMPDIR}, certs: pathUnder(root, CERTS_PATH)};
}

async function preparePod(
  cluster: Cluster,
  {pod: given, data, sandbox}: Operator & {pod: OperatorPod},
  {root, secrets}: {root: string; secrets: KubeObject[]},
  closing: Array<() => unknown>,
): Promise<StandIn> {
  const identity = sandbox === undefined ? undefined : await connectAs(cluster, sandbox, given);
  closing.push(() => identity?.close());
  const pod = {...given, uid: identity && (await createPodIfNamed(cluster, given))};
  const find = findIn([...data, ...secrets]);
  const mounts = new Mounts(pod, root);
  await mounts.write(find);
  const withData = mountsOf(pod).filter(({projections}) => projections.some(refOfProjection));
  closing.push(
    await linkFromTmp(
      root,
      withData.map(({mountPath}) => mountPath),
    ),
  );
  if (identity) {
    for (const secret of secrets) await storeSecret(cluster, pod.namespace, secret);
    const stop = new AbortController();
    const following = followMounted(cluster, pod, (fresh) => mounts.write(fresh), stop.signal);
    closing.push(() => {
      stop.abort();
      return following;
    });
  }
  const variables = variablesOf(pod, find, process.env);
  return {
    identity,
    env: Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, mounts.rewrite(value)])),
    args: argumentsOf(pod.container, variables).map((word) => mounts.rewrite(word)),
  };
}
