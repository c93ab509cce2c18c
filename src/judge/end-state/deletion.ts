import {nameOf, type KubeObject} from '../../model/object.js';
import type {Expectation} from '../../model/trial.js';
import type {Member, Tree} from '../tree.js';
import {isMadeByKubernetes} from '../under-test.js';
import type {Assessment} from './assessment.js';
import {aliased} from './normalise.js';

/** Whether a deleted target is gone, along with everything that was made for it. */
export function assessDeletion(
  tree: Tree,
  {spared, collectsGarbage}: Extract<Expectation, {state: 'gone'}>,
  retained: string[],
): Assessment {
  const isShared = (member: Member): boolean => member.role === 'child' && servesNamespace(member.object, tree);
  const isExempt = ({object}: Member): boolean =>
    retained.includes(object.kind) || spared.includes(aliased(nameOf(object), tree.trial?.aliases ?? {}));
  const isKept = (member: Member, depth = 0): boolean =>
    member.role === 'input' ||
    isExempt(member) ||
    isShared(member) ||
    (depth < tree.members.size && liveOwners(tree, member).some((owner) => isKept(owner, depth + 1)));
  const remaining = [...tree.members.values()].filter((member) => member.role === 'target' || !isKept(member));
  // What has an owner is the garbage collector's to remove, unless a finalizer holds it.
  const isOwned = ({role, object: {metadata}}: Member): boolean =>
    role === 'child' &&
    metadata.deletionTimestamp === undefined &&
    (metadata.ownerReferences?.length ?? 0) > 0 &&
    // It never removes a cluster-scoped object for a namespaced owner.
    (metadata.namespace !== undefined || tree.target?.object.metadata.namespace === undefined);
  // A Service's Endpoints has no owner, but goes when the Service does.
  const owned = new Set(remaining.filter(isOwned).map(({object}) => object.metadata.name));
  const isCollectable = (member: Member): boolean =>
    isOwned(member) || (member.object.kind === 'Endpoints' && owned.has(member.object.metadata.name));
  const leftovers = remaining.filter((member) => !isCollectable(member));
  const uncollected = collectsGarbage ? remaining.find(isCollectable) : undefined;
  if (uncollected && leftovers.length === 0) return awaitingCollection(uncollected);
  const shared = tree
    .children()
    .filter((member) => isShared(member) && !isExempt(member) && !isMadeByKubernetes(member.object));
  return {holds: leftovers.length === 0, leftovers, shared, differences: [], masks: [], residue: []};
}

/** Whether nothing ties an ownerless child to the target: not its name, its labels, or a mention in the target. */
function servesNamespace({metadata}: KubeObject, {target}: Tree): boolean {
  const {name, namespace, labels = {}, annotations = {}, ownerReferences = [], deletionTimestamp} = metadata;
  if (!target || namespace === undefined || ownerReferences.length > 0 || deletionTimestamp !== undefined) return false;
  const own = target.object.metadata;
  const marks = [name, ...Object.values(labels), ...Object.values(annotations)];
  const hasItsName = marks.some((text) => [own.name, own.uid ?? own.name].some((mark) => text.includes(mark)));
  return !hasItsName && !JSON.stringify(target.object).includes(JSON.stringify(name));
}

/** A child of an earlier target of the same name. While it is there, the controller may rightly wait for it to go. */
export function findUncollected(tree: Tree): Member | undefined {
  const target = tree.liveTarget?.object;
  return tree.children().find(({object: {metadata}}) => {
    const owner = metadata.ownerReferences?.find(
      ({kind, name}) => kind === target?.kind && name === target.metadata.name,
    );
    return owner !== undefined && owner.uid !== target?.metadata.uid && metadata.deletionTimestamp === undefined;
  });
}

/** Some clusters have no garbage collector, and the others take up to a minute to learn of a new kind. */
export function awaitingCollection({object}: Member): Assessment {
  const skipReason = `the garbage collector had not removed a ${object.kind} in time`;
  return {holds: false, skipReason, differences: [], masks: [], residue: []};
}

function liveOwners(tree: Tree, {object}: Member): Member[] {
  return (object.metadata.ownerReferences ?? []).flatMap(({uid}) => tree.members.get(uid) ?? []);
}
