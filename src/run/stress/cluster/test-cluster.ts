import type {Progress} from '../../../model/progress.js';
import {rememberSecret} from '../../../model/redact.js';
import type {Cluster} from '../../../kube/cluster.js';
import {connect, type ConnectOptions} from '../../../kube/connect.js';
import {ensureNamespace} from '../../../kube/core.js';
import {isCrd} from '../../../kube/crd.js';
import type {Sandbox} from '../../../sandbox/sandbox.js';
import type {Surroundings} from '../reach/separate.js';
import {chooseAll, type Chosen, type TargetsRequest} from '../subject/choose-all.js';
import {discoverWith} from '../subject/definitions.js';
import {withoutOwnNamespaces} from '../subject/namespaces.js';
import type {Subject} from '../subject/subject.js';
import {adaptToSandbox} from './adapt-to-sandbox.js';
import {readCrds, startSandboxWithCrds, type SandboxRequest} from './sandbox-crds.js';

/** The cluster that a run uses, and the objects that it copies there. */
export interface TestCluster extends Chosen {
  cluster: Cluster;
  sandbox?: Sandbox;
  /** The user's objects. A sandbox has none. */
  surroundings?: Surroundings;
}

interface TestClusterRequest extends TargetsRequest {
  connect: ConnectOptions;
  /** Set to start a sandbox, rather than use the user's cluster. */
  sandbox?: SandboxRequest;
  sameNamespace: boolean;
  signal: AbortSignal;
}

/**
 * Connects to the user's cluster, which it does not change, or starts a sandbox. For everything that it opens, it adds
 * a function to `closing`.
 */
export async function openTestCluster(
  request: TestClusterRequest,
  run: string,
  progress: Progress,
  closing: Array<() => unknown>,
): Promise<TestCluster> {
  const open = async (options: ConnectOptions): Promise<Cluster> => {
    const cluster = await connect(options);
    closing.push(() => cluster.close());
    return cluster;
  };
  // A sandbox run whose objects are all in the manifests needs no kubeconfig, so this connects only when asked.
  let connecting: Promise<Cluster> | undefined;
  const userCluster = (): Promise<Cluster> => (connecting ??= open(request.connect));
  const manifests = request.targets.flatMap((target) => target.manifests);
  const crds = manifests.filter(isCrd);
  // Secret values must be known to the redaction before the controller starts, since it may print one.
  manifests.forEach(rememberSecret);
  const notes = new Set<string>();
  const note = (text: string): void => {
    if (!notes.has(text)) progress.note(text);
    notes.add(text);
  };
  const choose = async (cluster: Cluster, sandbox?: Sandbox): Promise<Chosen> => {
    const discovery = await discoverWith(cluster, crds);
    const home = cluster.namespace;
    return chooseAll(request, {discovery, origin: userCluster, note, home, sandbox: sandbox?.kubeconfig});
  };
  if (!request.sandbox) {
    const cluster = await userCluster();
    const chosen = await choose(cluster);
    const usesScratchNamespace = ({target}: Subject): boolean => target.type.namespaced && !request.sameNamespace;
    const subjects = chosen.subjects.map((each) => (usesScratchNamespace(each) ? withoutOwnNamespaces(each) : each));
    return {cluster, ...chosen, subjects};
  }

  // With no manifests the target is a live one, and the sandbox needs its CRD too.
  const live = manifests.length === 0 ? await choose(await userCluster()) : undefined;
  if (live) crds.push(...(await readCrds(live.subjects, await userCluster())));
  const sandbox = await startSandboxWithCrds(request.sandbox, crds, {run, progress, signal: request.signal});
  closing.push(() => sandbox.stop());
  const cluster = await open({kubeconfig: sandbox.kubeconfig, namespace: request.connect.namespace});
  await ensureNamespace(cluster, cluster.namespace);
  const onCoverageNote = (coverageNote: string): void => {
    if (sandbox.coverageNotes.includes(coverageNote)) return;
    note(coverageNote);
    sandbox.coverageNotes.push(coverageNote);
  };
  return {cluster, sandbox, ...adaptToSandbox(live ?? (await choose(cluster, sandbox)), crds, onCoverageNote)};
}
