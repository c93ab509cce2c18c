import {nameOf, type KubeObject} from '../model/object.js';
import {NOISY_RESOURCES} from '../model/resource.js';
import {showList} from '../model/words.js';
import {hasCode} from '../kube/api-error.js';
import type {Cluster, ResourceType} from '../kube/cluster.js';
import {discover} from '../kube/discovery.js';
import {list} from '../kube/list.js';
import {isCrd} from '../kube/crd.js';
import {lookUp, type Item} from './inventory.js';
import {creatorOf, deployerOf} from './run-labels.js';

const CLUSTER_MANAGER = 'kube-controller-manager';

interface CrdSpec {
  group: string;
  scope: string;
  names: {kind: string; plural: string};
  versions: Array<{name: string; served: boolean}>;
}

/**
 * Why an object that a run installed must be kept, or undefined if it can go. Use by other runs is checked separately,
 * from their Leases.
 */
export async function whyInUse(
  cluster: Cluster,
  item: Item,
  isDisposable: (item: Item) => boolean,
): Promise<string | undefined> {
  const deployer = deployerOf(item.object);
  if (deployer !== undefined) return `it has since been changed with ${deployer}`;
  try {
    const held = (await contentsOf(cluster, item)).filter((each) => !isDisposable(each));
    return held.length === 0 ? undefined : `it holds ${showList(held.map(({object}) => describe(object)))}`;
  } catch (error) {
    if (!hasCode(error, 403, 500, 503)) throw error;
    return `its contents can't be listed (${error.message})`;
  }
}

/** The objects that would be deleted along with a Namespace or a CRD. */
async function contentsOf(cluster: Cluster, item: Item): Promise<Item[]> {
  if (item.type.resource === 'namespaces') return contentsOfNamespace(cluster, item.object.metadata.name);
  const crd = isCrd(item.object) ? await lookUp(cluster, item) : undefined;
  return crd ? instancesOf(cluster, crd) : [];
}

/** Builds the type from the CRD, since discovery lags behind a new one. */
async function instancesOf(cluster: Cluster, crd: KubeObject): Promise<Item[]> {
  const {group, scope, names, versions} = crd.spec as CrdSpec;
  const apiVersion = `${group}/${versions.find(({served}) => served)?.name}`;
  const {kind, plural} = names;
  const type = {resource: crd.metadata.name, plural, apiVersion, kind, namespaced: scope !== 'Cluster', verbs: []};
  return itemsOf(cluster, type);
}

/** Empty if the kind has just been removed. */
async function itemsOf(cluster: Cluster, type: ResourceType, namespace?: string): Promise<Item[]> {
  try {
    return (await list(cluster, type, {namespace})).objects.map((object) => ({type, object}));
  } catch (error) {
    if (hasCode(error, 404)) return [];
    throw error;
  }
}

/** The objects in a namespace, except those with an owner and those that Kubernetes creates in every namespace. */
async function contentsOfNamespace(cluster: Cluster, namespace: string): Promise<Item[]> {
  const {types} = await discover(cluster);
  const items: Item[] = [];
  for (const type of types) {
    if (!type.namespaced || !type.verbs.includes('delete') || NOISY_RESOURCES.has(type.resource)) continue;
    items.push(...(await itemsOf(cluster, type, namespace)).filter(({object}) => isUserContent(object)));
  }
  return items;
}

function isUserContent(object: KubeObject): boolean {
  if (deployerOf(object) ?? creatorOf(object)) return true;
  const {name, ownerReferences = [], managedFields = []} = object.metadata;
  if (ownerReferences.length > 0 || (object.kind === 'ServiceAccount' && name === 'default')) return false;
  const byCluster = managedFields.length > 0 && managedFields.every(({manager}) => manager === CLUSTER_MANAGER);
  // Kubernetes creates a StatefulSet's claims, but they hold the user's data.
  return !byCluster || object.kind === 'PersistentVolumeClaim';
}

function describe(object: KubeObject): string {
  const {namespace} = object.metadata;
  return namespace === undefined ? nameOf(object) : `${nameOf(object)} in ${namespace}`;
}
