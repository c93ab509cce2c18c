import {setTimeout as sleep} from 'node:timers/promises';
import {groupOf, type KubeObject} from '../../history/object.js';
import type {Cluster, ResourceType} from '../../kube/cluster.js';
import {discoveryOf, type Discovery} from '../../kube/discovery.js';
import {fetchCatalogue, type Served} from '../../kube/served.js';
import {UserError} from '../../user-error.js';

export const CRD_TYPE: ResourceType = {
  resource: 'customresourcedefinitions.apiextensions.k8s.io',
  plural: 'customresourcedefinitions',
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  namespaced: false,
  verbs: [],
};

const BUILT_IN_GROUP =
  /^(?:[a-z]*|(?:admissionregistration|apiextensions|apiregistration|certificates|coordination|discovery|events|flowcontrol\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage)\.k8s\.io)$/;
const SERVED_WITHIN_MS = 30_000;

interface CrdSpec {
  group?: string;
  scope?: string;
  names?: {kind?: string; plural?: string; singular?: string; shortNames?: string[]};
  versions?: Array<{name: string; served?: boolean}>;
}

export function isCrd({kind, apiVersion}: KubeObject): boolean {
  return kind === CRD_TYPE.kind && groupOf({apiVersion}) === groupOf(CRD_TYPE);
}

export function isCustom(object: {apiVersion: string}): boolean {
  return !BUILT_IN_GROUP.test(groupOf(object));
}

function servedBy(crd: KubeObject): Served[] {
  const {group = '', scope, names = {}, versions} = (crd.spec ?? {}) as CrdSpec;
  const {kind = '', plural = '', singular = kind.toLowerCase(), shortNames = []} = names;
  return (Array.isArray(versions) ? versions : [])
    .filter(({served}) => served)
    .map(({name: version}) => {
      const apiVersion = `${group}/${version}`;
      const type = {
        resource: `${plural}.${group}`,
        plural,
        apiVersion,
        kind,
        namespaced: scope !== 'Cluster',
        verbs: [],
      };
      return {type, group, version, singular, shortNames};
    });
}

/** What the server will serve once these CRDs are in. */
export async function discoverWith(cluster: Cluster, crds: KubeObject[]): Promise<Discovery> {
  const {served, broken} = await fetchCatalogue(cluster);
  return discoveryOf({served: [...served, ...crds.flatMap(servedBy)], broken});
}

export async function untilServed(cluster: Cluster, crds: KubeObject[], signal: AbortSignal): Promise<void> {
  let awaited = crds.flatMap(servedBy).map(({type}) => type);
  for (const deadline = Date.now() + SERVED_WITHIN_MS; awaited.length > 0; await sleep(50, undefined, {signal})) {
    const {served} = await fetchCatalogue(cluster);
    awaited = awaited.filter(({resource}) => !served.some(({type}) => type.resource === resource));
    if (awaited[0] && Date.now() > deadline) {
      throw new UserError(
        `The server never began to serve ${awaited[0].resource}. Check that its CRD's names are free.`,
      );
    }
  }
}
