import type {KubeObject} from '../history/object.js';
import {UserError} from '../user-error.js';
import {hasCode} from './api-error.js';
import {pathOf, type Cluster, type ResourceType} from './cluster.js';

export interface Selection {
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
  signal?: AbortSignal;
}

export interface Snapshot {
  objects: KubeObject[];
  resourceVersion: string;
}

interface Page {
  metadata?: {resourceVersion?: string; continue?: string};
  items?: KubeObject[] | null;
}

const PAGE_SIZE = '500';

/** Every selected object at one moment, with the apiVersion and kind that a list leaves out. */
export async function list(cluster: Cluster, type: ResourceType, selection: Selection = {}): Promise<Snapshot> {
  try {
    return await readPages(cluster, type, selection, PAGE_SIZE);
  } catch (error) {
    if (!hasCode(error, 410)) throw error;
    // The snapshot expired between pages. Asking for it whole cannot lose that race again.
    return readPages(cluster, type, selection, undefined);
  }
}

async function readPages(
  cluster: Cluster,
  type: ResourceType,
  {namespace, labelSelector, fieldSelector, signal}: Selection,
  limit: string | undefined,
): Promise<Snapshot> {
  const objects: KubeObject[] = [];
  for (let next: string | undefined; ;) {
    const query = {labelSelector, fieldSelector, limit, continue: next};
    const {metadata, items}: Page = await cluster.request<Page>('GET', pathOf(type, namespace), {query, signal});
    if (!metadata)
      throw new UserError(`The server at ${cluster.server} did not answer with a list of ${type.resource}.`);
    const typeMeta = {apiVersion: type.apiVersion, kind: type.kind};
    for (const item of items ?? []) objects.push({...typeMeta, ...item});
    next = metadata.continue;
    if (!next) return {objects, resourceVersion: metadata.resourceVersion ?? ''};
  }
}
