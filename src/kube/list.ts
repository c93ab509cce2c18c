import type {KubeObject} from '../model/object.js';
import {UserError} from '../model/user-error.js';
import {hasCode} from './api-error.js';
import {pathOf, type Cluster, type ResourceType} from './cluster.js';

export interface Selection {
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
  signal?: AbortSignal;
}

export interface Listing {
  objects: KubeObject[];
  resourceVersion: string;
}

interface Page {
  metadata: {resourceVersion?: string; continue?: string};
  items?: KubeObject[] | null;
}

const PAGE_SIZE = '500';
/** The Accept header for a list of objects cut down to their metadata. */
export const METADATA_ONLY = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';

/** Every selected object at one moment, with the apiVersion and kind that a list leaves out. */
export async function list(cluster: Cluster, type: ResourceType, selection: Selection = {}): Promise<Listing> {
  try {
    return await readPages(cluster, type, selection, PAGE_SIZE);
  } catch (error) {
    if (!hasCode(error, 410)) throw error;
    // The continue token expired between pages. A list without paging cannot expire.
    return readPages(cluster, type, selection, undefined);
  }
}

/** The selected objects, cut down to their metadata. */
export async function listMetadata(cluster: Cluster, type: ResourceType, selection: Selection): Promise<KubeObject[]> {
  return (await readPage(cluster, type, selection, {}, METADATA_ONLY)).items ?? [];
}

/** The version that a list would have now, fetching only one object's metadata. */
export async function latestVersion(cluster: Cluster, type: ResourceType, selection: Selection): Promise<string> {
  return (await readPage(cluster, type, selection, {limit: '1'}, METADATA_ONLY)).metadata.resourceVersion ?? '';
}

async function readPages(
  cluster: Cluster,
  type: ResourceType,
  selection: Selection,
  limit: string | undefined,
): Promise<Listing> {
  const objects: KubeObject[] = [];
  const typeMeta = {apiVersion: type.apiVersion, kind: type.kind};
  for (let next: string | undefined; ;) {
    const {metadata, items}: Page = await readPage(cluster, type, selection, {limit, continue: next});
    for (const item of items ?? []) objects.push({...typeMeta, ...item});
    next = metadata.continue;
    if (!next) return {objects, resourceVersion: metadata.resourceVersion ?? ''};
  }
}

async function readPage(
  cluster: Cluster,
  type: ResourceType,
  {namespace, labelSelector, fieldSelector, signal}: Selection,
  paging: {limit?: string; continue?: string},
  accept?: string,
): Promise<Page> {
  const query = {labelSelector, fieldSelector, ...paging};
  const {metadata, items} = await cluster.request<Partial<Page>>('GET', pathOf(type, namespace), {
    query,
    accept,
    signal,
  });
  if (!metadata) throw new UserError(`The server at ${cluster.server} did not answer with a list of ${type.resource}.`);
  return {metadata, items};
}

export function selectorOfName(name: string): string {
  return `metadata.name=${name.replace(/[\\,=]/g, '\\$&')}`;
}

/** How many kinds to list at once. */
export const PARALLEL_LISTS = 8;
