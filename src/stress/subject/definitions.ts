import {setTimeout as sleep} from 'node:timers/promises';
import {z} from 'zod';
import {groupOf, type KubeObject} from '../../history/object.js';
import {formatPath, type Path} from '../../history/path.js';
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

const text = z.string().nullish();
/** What is read of a CRD before the server has checked it. */
const crdSpec = z.object({
  group: text,
  scope: text,
  names: z.object({kind: text, plural: text, singular: text, shortNames: z.array(z.string()).nullish()}).nullish(),
  versions: z.array(z.object({name: z.string(), served: z.boolean().nullish()})).nullish(),
});

export function isCrd({kind, apiVersion}: KubeObject): boolean {
  return kind === CRD_TYPE.kind && groupOf({apiVersion}) === groupOf(CRD_TYPE);
}

export function isCustom(object: {apiVersion: string}): boolean {
  return !BUILT_IN_GROUP.test(groupOf(object));
}

export function servedBy(crd: KubeObject): Served[] {
  const {data, error} = crdSpec.safeParse(crd.spec ?? {});
  if (error) {
    const field = formatPath(['spec', ...((error.issues[0]?.path ?? []) as Path)]);
    throw new UserError(
      `In the CRD ${crd.metadata.name}, ${field} is missing or has the wrong type. Mend its manifest.`,
    );
  }
  const {scope, names, versions} = data;
  const [group, kind, plural] = [data.group ?? '', names?.kind ?? '', names?.plural ?? ''];
  const [singular, shortNames] = [names?.singular ?? kind.toLowerCase(), names?.shortNames ?? []];
  return (versions ?? [])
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
