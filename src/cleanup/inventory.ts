import pMap from 'p-map';
import type {KubeObject} from '../model/object.js';
import {hasCode} from '../kube/api-error.js';
import {pathOf, type Cluster, type ResourceType} from '../kube/cluster.js';
import {list, METADATA_ONLY, PARALLEL_LISTS} from '../kube/list.js';

export interface Item {
  type: ResourceType;
  object: KubeObject;
}

/** How much of a kind could be listed: all of it, what is in the current namespace, or nothing. */
export type ListScope = 'all' | 'namespace' | 'none';

export interface Inventory {
  /** With their metadata only. */
  items: Item[];
  /** By resource. */
  reach: Map<string, ListScope>;
}

/** Forbidden, no longer served, or behind an aggregated server or a webhook that is down. */
const UNLISTABLE = [403, 404, 405, 500, 503];

/** Lists the objects of these kinds, wherever the user is allowed to. */
export async function takeInventory(
  cluster: Cluster,
  types: ResourceType[],
  labelSelector?: string,
): Promise<Inventory> {
  const metadataOnly: Cluster = {
    ...cluster,
    request: (method, path, options) => cluster.request(method, path, {...options, accept: METADATA_ONLY}),
  };
  const inventory: Inventory = {items: [], reach: new Map()};
  const listType = async (type: ResourceType): Promise<void> => {
    const {objects, reach} = await listAllowed(metadataOnly, type, labelSelector);
    const {apiVersion, kind} = type;
    for (const {metadata} of objects) inventory.items.push({type, object: {apiVersion, kind, metadata}});
    inventory.reach.set(type.resource, reach);
  };
  await pMap(types, listType, {concurrency: PARALLEL_LISTS});
  return inventory;
}

/** In all namespaces if the user may, else in the current one. */
export async function listAllowed(
  cluster: Cluster,
  type: ResourceType,
  labelSelector?: string,
): Promise<{objects: KubeObject[]; reach: ListScope}> {
  for (const namespace of type.namespaced ? [undefined, cluster.namespace] : [undefined]) {
    try {
      const {objects} = await list(cluster, type, {namespace, labelSelector});
      return {objects, reach: namespace === undefined ? 'all' : 'namespace'};
    } catch (error) {
      if (!hasCode(error, ...UNLISTABLE)) throw error;
    }
  }
  return {objects: [], reach: 'none'};
}

export function pathTo({type, object: {metadata}}: Item): string {
  return pathOf(type, metadata.namespace, metadata.name);
}

/**
 * The object that has this name now, if any. Falls back to a list, since the minimal RBAC roles grant "list" but not
 * "get".
 */
export async function lookUp(cluster: Cluster, item: Item): Promise<KubeObject | undefined> {
  const {namespace, name} = item.object.metadata;
  try {
    return await cluster.request('GET', pathTo(item));
  } catch (error) {
    if (hasCode(error, 404)) return undefined;
    if (!hasCode(error, 403)) throw error;
    return (await list(cluster, item.type, {namespace, fieldSelector: `metadata.name=${name}`})).objects[0];
  }
}
