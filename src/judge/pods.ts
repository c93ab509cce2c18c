import type {KubeObject} from '../model/object.js';
import {valueAt} from '../model/path.js';
import type {V1PodSpec} from '../model/pod-spec.js';
import {whyUnstartable} from '../model/unstartable.js';
import {conditionOf, isTrue} from './conditions.js';
import type {Member, Tree} from './tree.js';

/** The spec of a Pod. Undefined for any other object. */
export function podSpecOf(object: KubeObject): V1PodSpec | undefined {
  return object.apiVersion === 'v1' && object.kind === 'Pod' ? (object.spec as V1PodSpec | undefined) : undefined;
}

/** Whether it is a Pod that is meant to keep running, unlike a Job's, and is not being deleted. */
export function isLastingPod(object: KubeObject): boolean {
  const spec = podSpecOf(object);
  return spec !== undefined && (spec.restartPolicy ?? 'Always') === 'Always' && !object.metadata.deletionTimestamp;
}

/** Why it can't start, if it is a Pod with one of the unstartable values and its status shows that it was tried. */
export function whyStuck(object: KubeObject): string | undefined {
  const wasTried =
    conditionOf(object, 'PodScheduled')?.reason === 'Unschedulable' ||
    valueAt(object, ['status', 'containerStatuses']) !== undefined;
  if (!wasTried || object.metadata.deletionTimestamp || isTrue(conditionOf(object, 'Ready'))) return undefined;
  return whyUnstartable(podSpecOf(object));
}

/** The objects of the tree that are above this one, nearest first. */
export function ownersOf(tree: Tree, object: KubeObject): Member[] {
  const ownerOf = ({metadata: {ownerReferences = []}}: KubeObject): Member | undefined =>
    ownerReferences.map(({uid}) => tree.members.get(uid)).find((member) => member !== undefined);
  const owners: Member[] = [];
  for (let owner = ownerOf(object); owner && !owners.includes(owner); owner = ownerOf(owner.object)) owners.push(owner);
  return owners;
}
