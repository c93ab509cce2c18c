import type {V1APIResource} from '@kubernetes/client-node/dist/gen/models/V1APIResource.js';
import {isMap} from '../model/object.js';
import {UserError} from '../model/user-error.js';
import {hasCode} from './api-error.js';
import type {Cluster, ResourceType} from './cluster.js';

/** One version of one resource, with its singular and short names. */
export interface Served {
  type: ResourceType;
  group: string;
  version: string;
  singular: string;
  shortNames: string[];
}

export interface ApiResources {
  /** In the server's order of preference, for groups and for versions. */
  served: Served[];
  /** The group versions that are registered but don't answer. */
  broken: string[];
}

interface AggregatedGroup {
  metadata?: {name?: string};
  versions?: {
    version: string;
    freshness?: string;
    resources?: {
      resource: string;
      responseKind?: {kind: string};
      scope: string;
      singularResource?: string;
      shortNames?: string[];
      verbs?: string[];
    }[];
  }[];
}

/** An extension server may leave out fields that the type requires. */
type LegacyResource = Pick<V1APIResource, 'name' | 'kind' | 'namespaced'> & Partial<V1APIResource>;

/** What /api or /apis answers: `items` if aggregated, else `versions` or `groups`. */
interface Root {
  items?: AggregatedGroup[];
  versions?: string[];
  groups?: {versions: {groupVersion: string}[]; preferredVersion?: {groupVersion: string}}[];
}

const ACCEPT = [
  ...['v2', 'v2beta1'].map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`),
  'application/json',
].join(',');

export async function fetchApiResources(cluster: Cluster): Promise<ApiResources> {
  const roots = await Promise.all(['/api', '/apis'].map((path) => fetchRoot(cluster, path)));
  const parts = await Promise.all(
    roots.map(async (root) => (root.items ? root.items.flatMap(fromAggregated) : fromLegacy(cluster, root))),
  );
  return {served: parts.flat().flatMap(({served}) => served), broken: parts.flat().flatMap(({broken}) => broken)};
}

async function fetchRoot(cluster: Cluster, path: string): Promise<Root> {
  const root = await cluster.request<unknown>('GET', path, {accept: ACCEPT}).catch((error: unknown) => {
    if (!hasCode(error, 404)) throw error;
  });
  if (isMap(root) && Array.isArray(root.items ?? root.versions ?? root.groups)) return root;
  throw new UserError(`${cluster.server} does not answer like a Kubernetes API server. Check the address.`);
}

function fromAggregated({metadata, versions = []}: AggregatedGroup): ApiResources[] {
  return versions.map(({version, freshness, resources = []}) => {
    const apiVersion = metadata?.name ? `${metadata.name}/${version}` : version;
    if (freshness === 'Stale') return {served: [], broken: [apiVersion]};
    const legacy = resources.map(({resource, responseKind, scope, singularResource, shortNames, verbs}) => ({
      name: resource,
      kind: responseKind?.kind ?? '',
      namespaced: scope === 'Namespaced',
      singularName: singularResource,
      shortNames,
      verbs,
    }));
    return {served: servedIn(apiVersion, legacy), broken: []};
  });
}

function fromLegacy(cluster: Cluster, {versions = [], groups = []}: Root): Promise<ApiResources[]> {
  const grouped = groups.flatMap((group) => [group.preferredVersion ?? [], group.versions].flat());
  const apiVersions = new Set([...versions, ...grouped.map(({groupVersion}) => groupVersion)]);
  return Promise.all(
    [...apiVersions].map(async (apiVersion) => {
      const core = !apiVersion.includes('/');
      try {
        const list = await cluster.request<{resources?: LegacyResource[]}>(
          'GET',
          `/api${core ? '' : 's'}/${apiVersion}`,
        );
        return {served: servedIn(apiVersion, list.resources ?? []), broken: []};
      } catch (error) {
        if (core || !(error instanceof UserError)) throw error;
        return {served: [], broken: [apiVersion]};
      }
    }),
  );
}

function servedIn(apiVersion: string, resources: LegacyResource[]): Served[] {
  const [version = '', group = ''] = apiVersion.split('/').reverse();
  return resources
    .filter(({name, kind}) => kind !== '' && !name.includes('/'))
    .map(({name, kind, namespaced, singularName, shortNames, verbs}) => ({
      type: {
        resource: group ? `${name}.${group}` : name,
        plural: name,
        apiVersion,
        kind,
        namespaced,
        verbs: verbs ?? [],
      },
      group,
      version,
      singular: singularName || kind.toLowerCase(),
      shortNames: shortNames ?? [],
    }));
}
