import {isMap, kindKeyOf, nameOf, uidOf, type KubeObject} from '../model/object.js';
import {valueAt} from '../model/path.js';
import {conditionOf, isTrue, showCondition} from './conditions.js';
import {isInactive} from './kinds.js';
import type {ObjectStore} from './object-store.js';
import {isPending} from './status.js';
import type {Member, Tree} from './tree.js';

/** Every container waits for these reasons on its way to running. */
const STARTING = new Set<unknown>(['ContainerCreating', 'PodInitializing']);

export interface RootCause {
  /** Begins with the object's name. */
  text: string;
  seq: number;
}

/** Why a tree is unfinished: the deepest object whose status names an obstacle, or else the deepest with a Warning. */
export function rootCauseOf(store: ObjectStore, tree: Tree): RootCause | undefined {
  const unfinished = [...tree.members.values()]
    .filter((member) => {
      const status = store.statusOf(member);
      const isOver = member !== tree.target && isInactive(member.object) && status.state !== 'stalled';
      return !isOver && (isPending(status) || status.doubt !== undefined || status.state === 'silent');
    })
    .map((member) => ({member, depth: ancestorsOf(tree, member).length}))
    .sort((a, b) => b.depth - a.depth)
    .map(({member}) => member);
  for (const explain of [({object}: Member) => obstacleIn(object), lastWarning]) {
    for (const member of unfinished) {
      const why = explain(member)?.replace(/\.$/, '');
      if (why !== undefined) return {text: `${nameOf(member.object)}: ${why}`, seq: member.seq};
    }
  }
  return undefined;
}

/** A member's owner in its tree, that one's owner, and so on. */
export function ancestorsOf(tree: Tree, member: Member): Member[] {
  const ancestors: Member[] = [];
  for (let at = member; at !== tree.target;) {
    const owners = at.object.metadata.ownerReferences?.flatMap(({uid}) => tree.members.get(uid) ?? []);
    const owner = owners?.[0] ?? tree.target;
    // Owner references may form a cycle.
    if (!owner || uidOf(owner.object) === uidOf(member.object) || ancestors.includes(owner)) break;
    ancestors.push((at = owner));
  }
  return ancestors;
}

function lastWarning({warning}: Member): string | undefined {
  return warning && `its last Warning is ${warning}`;
}

function obstacleIn(object: KubeObject): string | undefined {
  const failure = conditionOf(object, 'ReplicaFailure');
  if (isTrue(failure)) return showCondition(failure);
  if (kindKeyOf(object) !== '/Pod') return undefined;
  const scheduled = conditionOf(object, 'PodScheduled');
  if (scheduled?.status === 'False') return showCondition(scheduled);
  const containers = ['initContainerStatuses', 'containerStatuses'].flatMap((key) => valueAt(object, ['status', key]));
  return containers.filter(isMap).flatMap((container) => {
    const textAt = (...path: string[]): string | undefined =>
      [valueAt(container, path)].find((value) => typeof value === 'string');
    const state = ['waiting', 'terminated'].find((each) => textAt('state', each, 'reason')) ?? 'running';
    const reason = textAt('state', state, 'reason');
    if (reason === undefined || reason === 'Completed' || STARTING.has(reason)) return [];
    const message = state === 'waiting' ? textAt('state', state, 'message') : undefined;
    return `container ${textAt('name')} is ${state}: ${reason}${message ? ` (${message})` : ''}`;
  })[0];
}
