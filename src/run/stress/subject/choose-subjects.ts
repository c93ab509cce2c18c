import {nameOf, type KubeObject} from '../../../model/object.js';
import {showList} from '../../../model/words.js';
import type {Cluster} from '../../../kube/cluster.js';
import {isCrd} from '../../../kube/crd.js';
import type {Discovery} from '../../../kube/discovery.js';
import {parseTargets, type Target} from '../../../kube/target.js';
import {UserError} from '../../../model/user-error.js';
import {asNew} from './as-new.js';
import {isCustom, servedType} from './definitions.js';
import {readLiveObjects} from './live-objects.js';
import {located, originOf} from './origin.js';
import {isFolderSample, neededBy, orderSamples} from './samples.js';
import {isSame, manifestOf, type Manifest, type Subject} from './subject.js';

export interface SubjectRequest {
  manifests: KubeObject[];
  target: string[];
  with: string[];
  discovery: Discovery;
  /** Connects to the user's cluster, to read the objects that are named but are not in the manifests. */
  origin: () => Promise<Cluster>;
  note?: (text: string) => void;
}

/** Sorts the manifests into a subject for each sample, in the order in which to stress them. */
export async function chooseSubjects(request: SubjectRequest): Promise<Subject[]> {
  const {discovery, note} = request;
  const [named, ...more] = parseTargets(request.target, discovery);
  if (more.length > 0) throw new UserError('Give one target, as in: kubectl reconcile-stress deploy/web');
  const manifests = withoutUnservedKinds(request, named);
  const given = manifests.map((object) => manifestOf(asNew(object), discovery));
  // `kubectl get all -o yaml` exports children too. The controller must create those itself.
  const uids = new Set(manifests.flatMap(({metadata}) => metadata.uid ?? []));
  const isChild = (index: number): boolean =>
    manifests[index]?.metadata.ownerReferences?.some(({uid}) => uids.has(uid)) ?? false;
  const all = given.filter((_, index) => !isChild(index));
  const targets = orderSamples(
    named ? await findTargets(named, named.name === undefined ? all : given, request) : defaultTargets(all),
  );
  const live: Manifest[] = [];
  for (const wanted of request.with.flatMap((text) => parseTargets([text], discovery))) {
    const copies = await readLiveObjects(wanted, await request.origin());
    live.push(...copies.filter((copy) => ![...targets, ...all, ...live].some((each) => isSame(each, copy))));
  }
  const samples = all.filter(({type}) => isCustom(type));
  const subjects = targets.map((target) => {
    // Other samples of the target's kind are not inputs of the target.
    const isSibling = (each: Manifest): boolean =>
      isSame(each, target) ||
      targets.some((other) => isSame(other, each) && !isCustom(each.type)) ||
      (each.type.resource === target.type.resource && isCustom(each.type));
    const own = neededBy(
      target,
      all.filter((each) => !isSibling(each)),
      samples,
      !named && targets.length > 1,
    );
    const others = distinct([...own, ...live.filter((each) => !isSibling(each))]);
    const shared = others.filter(({type}) => !type.namespaced);
    return {
      target,
      inputs: others.filter(({type}) => type.namespaced),
      shared: shared.toSorted((a, b) => Number(isCrd(b.object)) - Number(isCrd(a.object))),
    };
  });
  const used = subjects.flatMap(({target, inputs, shared}) => [target, ...inputs, ...shared]);
  for (const each of all.filter(({type}) => type.resource !== named?.type.resource)) {
    if (!used.some((other) => isSame(other, each)))
      note?.(
        located(
          each.object,
          `Skipped ${nameOf(each.object)}: the target does not refer to it. To use it, pass its file with -f.`,
        ),
      );
  }
  return subjects;
}

/** A folder's objects of unserved kinds are skipped, unless one of them may be the only sample. */
function withoutUnservedKinds({manifests, discovery, note}: SubjectRequest, named: Target | undefined): KubeObject[] {
  const served = manifests.filter((object) => servedType(object, discovery));
  if (!named && !served.some(isCustom)) return manifests;
  return manifests.filter((object) => {
    if (served.includes(object) || isCrd(object) || originOf(object)?.via !== 'folder') return true;
    note?.(
      located(object, `Skipped ${nameOf(object)}: the server does not serve ${object.kind} in ${object.apiVersion}.`),
    );
    return false;
  });
}

/** If two manifests describe one object, the later wins, as it would with kubectl apply. */
function distinct(manifests: Manifest[]): Manifest[] {
  const byName = new Map<string, Manifest>();
  for (const each of manifests) {
    const key = `${each.type.resource} ${each.object.metadata.name}`;
    const [one, other] = [byName.get(key)?.object.metadata.namespace, each.object.metadata.namespace];
    if (each.type.namespaced && one && other && one !== other) {
      throw new UserError(
        located(
          each.object,
          `The manifests have ${nameOf(each.object)} in both ${one} and ${other}, but a trial has only one namespace. Leave one out.`,
        ),
      );
    }
    byName.set(key, each);
  }
  return [...byName.values()];
}

/** The files of a folder are alternatives, so their samples may share a name. */
function distinctSamples(samples: Manifest[]): Manifest[] {
  return [...samples.filter(isFolderSample), ...distinct(samples.filter((each) => !isFolderSample(each)))];
}

function defaultTargets(all: Manifest[]): Manifest[] {
  const custom = all.filter(({type}) => isCustom(type));
  if (custom.length > 0) return distinctSamples(custom);
  const target = distinct(all).findLast(({type}) => type.namespaced);
  if (target) return [target];
  const found = showList(all.map(({object}) => nameOf(object))) || "the operator's installation";
  throw new UserError(
    `The manifests hold nothing to stress, only ${found}. Add a sample with another -f, or name the target.`,
  );
}

async function findTargets(wanted: Target, all: Manifest[], {origin}: SubjectRequest): Promise<Manifest[]> {
  const {type, name} = wanted;
  const matches = all.filter(
    (each) => each.type.resource === type.resource && (name ?? each.object.metadata.name) === each.object.metadata.name,
  );
  if (matches.length > 0) return distinctSamples(matches);
  if (name === undefined) throw new UserError(`Say which of the ${type.plural} to copy, as ${type.plural}/NAME.`);
  return readLiveObjects(wanted, await origin());
}
