import {groupOf, nameOf, type KubeObject} from '../history/object.js';
import {pathOf, type Cluster} from '../kube/cluster.js';
import {connect} from '../kube/connect.js';
import {ensureNamespace} from '../kube/core.js';
import type {Discovery} from '../kube/discovery.js';
import type {Progress} from '../report/progress.js';
import type {Sandbox} from '../sandbox/sandbox.js';
import {UserError} from '../user-error.js';
import {install} from './install.js';
import type {StressOptions} from './options.js';
import {asNew} from './subject/as-new.js';
import {CRD_TYPE, discoverWith, isCrd, isCustom} from './subject/definitions.js';
import {keptRunning} from './subject/kept-running.js';
import {withoutOwnNamespaces} from './subject/namespaces.js';
import {apartFrom, chooseSubject, type Subject} from './subject/subject.js';
import {withoutUnreachableWebhooks} from './subject/webhooks.js';

/** The cluster that a run takes place on, and what it copies there. */
export interface Venue {
  cluster: Cluster;
  sandbox?: Sandbox;
  discovery: Discovery;
  /** One for each of the options' targets. */
  subjects: Subject[];
}

/** Outside a sandbox this changes nothing. Whatever it opens, it puts on `closing`. */
export async function openVenue(
  options: StressOptions,
  run: string,
  progress: Progress,
  closing: Array<() => unknown>,
): Promise<Venue> {
  const open = async (kubeconfig?: string): Promise<Cluster> => {
    const cluster = await connect(kubeconfig ? {kubeconfig, namespace: options.connect.namespace} : options.connect);
    closing.push(() => cluster.close());
    return cluster;
  };
  let users: Promise<Cluster> | undefined;
  const origin = (): Promise<Cluster> => (users ??= open());
  const manifests = options.targets.flatMap((target) => target.manifests);
  const crds = manifests.filter(isCrd);
  const limits = new Set<string>();
  const fit = (given: KubeObject): KubeObject[] => {
    const {object, limit} = withoutUnreachableWebhooks(given);
    if (limit && !limits.has(limit)) progress.note(limit);
    if (limit) limits.add(limit);
    return object ? [object] : [];
  };
  const choose = async (cluster: Cluster): Promise<Omit<Venue, 'cluster'>> => {
    const discovery = await discoverWith(cluster, crds);
    const chosen = await Promise.all(options.targets.map((target) => chooseSubject({...target, discovery, origin})));
    const subjects = chosen.map((subject) => apartFrom(subject, chosen));
    if (options.sandbox) return {discovery, subjects: subjects.map((each) => keptRunning(fitShared(each, fit)))};
    const isMoved = ({target}: Subject): boolean => target.type.namespaced && !options.sameNamespace;
    return {discovery, subjects: subjects.map((each) => (isMoved(each) ? withoutOwnNamespaces(each) : each))};
  };
  if (!options.sandbox) return {cluster: await origin(), ...(await choose(await origin()))};

  // With no manifests the target is a live one, and the sandbox needs its CRD too.
  const live = manifests.length === 0 ? await choose(await origin()) : undefined;
  if (live) crds.push(...(await definitionsOf(live.subjects, await origin())));
  // All the manifests, so that the user hears of their webhooks before the wait for a sandbox.
  const definitions = (live ? crds : manifests).flatMap(fit).filter(isCrd);
  const {startSandbox} = await import('../sandbox/sandbox.js');
  const {signal} = options;
  const sandbox = await startSandbox({
    ...options.sandbox,
    signal,
    progress: (text) => progress.update(text),
    prepare: (cluster) =>
      install(
        cluster,
        definitions.map((crd) => ({type: CRD_TYPE, object: asNew(crd)})),
        run,
        () => {},
        signal,
      ),
  });
  closing.push(() => sandbox.stop());
  const cluster = await open(sandbox.kubeconfig);
  await ensureNamespace(cluster, cluster.namespace);
  const chosen = live ?? (await choose(cluster));
  sandbox.limits.push(...limits);
  return {cluster, sandbox, ...chosen};
}

function fitShared(subject: Subject, fit: (object: KubeObject) => KubeObject[]): Subject {
  const {object: target} = subject.target;
  if (withoutUnreachableWebhooks(target).limit) {
    throw new UserError(
      `The sandbox cannot reach the webhook in the target, ${nameOf(target)}. Run without --sandbox.`,
    );
  }
  return {
    ...subject,
    shared: subject.shared.flatMap(({type, object}) => fit(object).map((kept) => ({type, object: kept}))),
  };
}

async function definitionsOf(subjects: Subject[], origin: Cluster): Promise<KubeObject[]> {
  const types = subjects
    .flatMap(({target, inputs}) => [target, ...inputs])
    .map(({type}) => type)
    .filter(isCustom);
  const names = new Set(types.map((type) => `${type.plural}.${groupOf(type)}`));
  return Promise.all([...names].map((name) => origin.request('GET', pathOf(CRD_TYPE, undefined, name))));
}
