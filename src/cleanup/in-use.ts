import {nameOf, type KubeObject} from '../history/object.js';
import {CHATTER} from '../history/resource.js';
import {showList} from '../judge/words.js';
import {hasCode} from '../kube/api-error.js';
import type {Cluster, ResourceType} from '../kube/cluster.js';
import {discover} from '../kube/discovery.js';
import {list} from '../kube/list.js';
import {isCrd} from '../stress/subject/definitions.js';
import {lookUp, type Item} from './inventory.js';
import {creatorOf, deployerOf} from './marks.js';

const CLUSTER_MANAGER = 'kube-controller-manager';

interface CrdSpec {
  group: string;
  scope: string;
  names: {kind: string; plural: string};
  versions: Array<{name: string; served: boolean}>;
}

/** Why an object that a run installed must stay, if it must. Other runs aside: their Leases speak for them. */
export async function whyInUse(
  cluster: Cluster,
  item: Item,
  isDisposable: (item: Item) => boolean,
): Promise<string | undefined> {
  const deployer = deployerOf(item.object);
  if (deployer !== undefined) return `somebody has since changed it with ${deployer}`;
  try {
    const held = (await contentsOf(cluster, item)).filter((each) => !isDisposable(each));
    return held.length === 0 ? undefined : `it holds ${showList(held.map(({object}) => placeOf(object)))}`;
  } catch (error) {
    if (!hasCode(error, 403, 500, 503)) throw error;
    return `what it holds can't be listed (${error.message})`;
  }
}

/** What would go with it. */
async function contentsOf(cluster: Cluster, item: Item): Promise<Item[]> {
  if (item.type.resource === 'namespaces') return putIn(cluster, item.object.metadata.name);
  const crd = isCrd(item.object) ? await lookUp(cluster, item) : undefined;
  return crd ? instancesOf(cluster, crd) : [];
}

/** Not by discovery, which lags behind a new CRD. */
async function instancesOf(cluster: Cluster, crd: KubeObject): Promise<Item[]> {
  const {group, scope, names, versions} = crd.spec as CrdSpec;
  const apiVersion = `${group}/${versions.find(({served}) => served)?.name}`;
  const {kind, plural} = names;
  const type = {resource: crd.metadata.name, plural, apiVersion, kind, namespaced: scope !== 'Cluster', verbs: []};
  return itemsOf(cluster, type);
}

/** None, if the kind has just been removed. */
async function itemsOf(cluster: Cluster, type: ResourceType, namespace?: string): Promise<Item[]> {
  try {
    return (await list(cluster, type, {namespace})).objects.map((object) => ({type, object}));
  } catch (error) {
    if (hasCode(error, 404)) return [];
    throw error;
  }
}

/** What is in a namespace, but for what has an owner and what the cluster puts in each. */
async function putIn(cluster: Cluster, namespace: string): Promise<Item[]> {
  const {types} = await discover(cluster);
  const items: Item[] = [];
  for (const type of types) {
    if (!type.namespaced || !type.verbs.includes('delete') || CHATTER.has(type.resource)) continue;
    items.push(...(await itemsOf(cluster, type, namespace)).filter(({object}) => isPutIn(object)));
  }
  return items;
}

function isPutIn(object: KubeObject): boolean {
  if (deployerOf(object) ?? creatorOf(object)) return true;
  const {name, ownerReferences = [], managedFields = []} = object.metadata;
  if (ownerReferences.length > 0 || (object.kind === 'ServiceAccount' && name === 'default')) return false;
  const byCluster = managedFields.length > 0 && managedFields.every(({manager}) => manager === CLUSTER_MANAGER);
  // A StatefulSet's claims are made by the cluster, but hold somebody's data.
  return !byCluster || object.kind === 'PersistentVolumeClaim';
}

function placeOf(object: KubeObject): string {
  const {namespace} = object.metadata;
  return namespace === undefined ? nameOf(object) : `${nameOf(object)} in ${namespace}`;
}
