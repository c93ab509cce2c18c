import {isDeeperThan} from '../../history/nesting.js';
import {nameOf, type KubeObject} from '../../history/object.js';
import {rememberSecret} from '../../history/redact.js';
import {showList} from '../../judge/words.js';
import {hasCode} from '../../kube/api-error.js';
import {pathOf, type Cluster, type ResourceType} from '../../kube/cluster.js';
import type {Discovery} from '../../kube/discovery.js';
import {list} from '../../kube/list.js';
import {parseTargets, type Target} from '../../kube/target.js';
import {LIMITS} from '../../limits.js';
import {UserError} from '../../user-error.js';
import {asNew} from './as-new.js';
import {isCrd, isCustom} from './definitions.js';

export interface Manifest {
  type: ResourceType;
  object: KubeObject;
}

/** What a run copies. */
export interface Subject {
  target: Manifest;
  /** Each trial has its own copy of these, made before the target's. */
  inputs: Manifest[];
  /** Cluster-scoped objects that all trials share. CRDs come first. */
  shared: Manifest[];
}

export interface SubjectRequest {
  manifests: KubeObject[];
  target: string[];
  with: string[];
  discovery: Discovery;
  /** The cluster that holds the originals of what is not in the manifests. */
  origin: () => Promise<Cluster>;
}

export async function chooseSubject(request: SubjectRequest): Promise<Subject> {
  const {discovery} = request;
  // Before the controller starts, and may print one.
  request.manifests.forEach(rememberSecret);
  const given = request.manifests.map((object) => ({type: discovery.typeOf(object), object: asNew(object)}));
  // `kubectl get all -o yaml` exports children too. They are for the controller to make.
  const uids = new Set(request.manifests.flatMap(({metadata}) => metadata.uid ?? []));
  const isChild = (index: number): boolean =>
    request.manifests[index]?.metadata.ownerReferences?.some(({uid}) => uids.has(uid)) ?? false;
  const all = distinct(given.filter((_, index) => !isChild(index)));
  const [named, ...more] = parseTargets(request.target, discovery);
  if (more.length > 0) throw new UserError('Give one target, as in: kubectl reconcile-stress deploy/web');
  const target = named
    ? await find(named, named.name === undefined ? all : distinct(given), request)
    : defaultTarget(all);
  for (const wanted of request.with.flatMap((text) => parseTargets([text], discovery))) {
    const copies = await copyLive(wanted, await request.origin());
    all.push(...copies.filter((copy) => ![target, ...all].some((each) => isSame(each, copy))));
  }
  // Other samples of the target's kind are no input to it.
  const isSibling = ({type}: Manifest): boolean => type.resource === target.type.resource && isCustom(type);
  const others = all.filter((each) => each !== target && !isSibling(each));
  const shared = others.filter(({type}) => !type.namespaced);
  return {
    target,
    inputs: others.filter(({type}) => type.namespaced),
    shared: shared.toSorted((a, b) => Number(isCrd(b.object)) - Number(isCrd(a.object))),
  };
}

/** Of two manifests of one object the later wins, as when both are applied. */
function distinct(manifests: Manifest[]): Manifest[] {
  const byName = new Map<string, Manifest>();
  for (const each of manifests) {
    const key = `${each.type.resource} ${each.object.metadata.name}`;
    const [one, other] = [byName.get(key)?.object.metadata.namespace, each.object.metadata.namespace];
    if (each.type.namespaced && one && other && one !== other) {
      throw new UserError(
        `The manifests hold ${nameOf(each.object)} in both ${one} and ${other}, and a trial has one namespace. Leave one out.`,
      );
    }
    byName.set(key, each);
  }
  return [...byName.values()];
}

/** Where several targets come from the same manifests, each would otherwise be an input of the others. */
export function apartFrom(subject: Subject, all: Subject[]): Subject {
  const isTarget = (manifest: Manifest): boolean => all.some(({target}) => isSame(target, manifest));
  return {
    ...subject,
    inputs: subject.inputs.filter((each) => !isTarget(each)),
    shared: subject.shared.filter((each) => !isTarget(each)),
  };
}

function isSame(one: Manifest, other: Manifest): boolean {
  return one.type.resource === other.type.resource && one.object.metadata.name === other.object.metadata.name;
}

export function argumentFor({object}: Manifest): string {
  return `${object.kind.toLowerCase()}/${object.metadata.name}`;
}

function defaultTarget(all: Manifest[]): Manifest {
  const custom = all.filter(({type}) => isCustom(type));
  if (custom.length > 1) throw several('custom resources', custom);
  const target = custom[0] ?? all.findLast(({type}) => type.namespaced);
  if (target) return target;
  const held = showList(all.map(({object}) => nameOf(object)));
  throw new UserError(
    `The manifests hold nothing to stress, only ${held}. Add a sample with another -f, or name the target.`,
  );
}

function several(what: string, candidates: Manifest[]): UserError {
  return new UserError(
    `The manifests hold several ${what}. Name the target: ${candidates.map(argumentFor).join(', ')}`,
  );
}

async function find(wanted: Target, all: Manifest[], {origin}: SubjectRequest): Promise<Manifest> {
  const {type, name} = wanted;
  const matches = all.filter(
    (each) => each.type.resource === type.resource && (name ?? each.object.metadata.name) === each.object.metadata.name,
  );
  if (matches.length > 1) throw several(type.plural, matches);
  if (matches[0]) return matches[0];
  if (name === undefined) throw new UserError(`Say which of the ${type.plural} to copy, as ${type.plural}/NAME.`);
  const [copy] = await copyLive(wanted, await origin());
  return copy as Manifest;
}

async function copyLive({type, name}: Target, cluster: Cluster): Promise<Manifest[]> {
  const {namespace} = cluster;
  try {
    const objects =
      name === undefined
        ? (await list(cluster, type, {namespace})).objects
        : [await cluster.request('GET', pathOf(type, namespace, name))];
    const deep = objects.find((object) => isDeeperThan(LIMITS.nesting, object));
    if (deep) {
      throw new UserError(`${nameOf(deep)} is nested more than ${LIMITS.nesting} levels deep. Stress a simpler one.`);
    }
    return objects.map((object) => ({type, object: asNew(object)}));
  } catch (error) {
    if (!hasCode(error, 404)) throw error;
    const where = type.namespaced ? ` in namespace ${namespace}` : '';
    throw new UserError(
      `There is no ${type.kind} "${name}"${where}. Check the name and -n, or give its manifest with -f.`,
    );
  }
}
