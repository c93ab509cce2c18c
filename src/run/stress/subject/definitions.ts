import {setTimeout as sleep} from 'node:timers/promises';
import {z} from 'zod';
import {isBuiltIn, type KubeObject} from '../../../model/object.js';
import {formatPath, type Path} from '../../../model/path.js';
import type {Cluster, ResourceType} from '../../../kube/cluster.js';
import {discoveryOf, type Discovery} from '../../../kube/discovery.js';
import {fetchApiResources, type Served} from '../../../kube/served.js';
import {UserError} from '../../../model/user-error.js';
import {located} from './origin.js';

const SERVED_WITHIN_MS = 30_000;
const POLL_MS = 50;

const text = z.string().nullish();
/** The fields of a CRD that are read before the server has validated it. */
const crdSpec = z.object({
  group: text,
  scope: text,
  names: z.object({kind: text, plural: text, singular: text, shortNames: z.array(z.string()).nullish()}).nullish(),
  versions: z.array(z.object({name: z.string(), served: z.boolean().nullish()})).nullish(),
});

export function isCustom(object: {apiVersion: string}): boolean {
  return !isBuiltIn(object);
}

export function servedBy(crd: KubeObject): Served[] {
  const {data, error} = crdSpec.safeParse(crd.spec ?? {});
  if (error) {
    const field = formatPath(['spec', ...((error.issues[0]?.path ?? []) as Path)]);
    throw new UserError(
      located(crd, `In the CRD ${crd.metadata.name}, ${field} is missing or has the wrong type. Fix its manifest.`),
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

/** Undefined if the server does not serve the object's kind. */
export function servedType(object: KubeObject, discovery: Discovery): ResourceType | undefined {
  try {
    return discovery.typeOf(object);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** What the server will serve once these CRDs are installed. */
export async function discoverWith(cluster: Cluster, crds: KubeObject[]): Promise<Discovery> {
  const {served, broken} = await fetchApiResources(cluster);
  return discoveryOf({served: [...served, ...crds.flatMap(servedBy)], broken});
}

export async function untilServed(cluster: Cluster, crds: KubeObject[], signal: AbortSignal): Promise<void> {
  let awaited = crds.flatMap((crd) => servedBy(crd).map(({type: {resource}}) => ({crd, resource})));
  for (const deadline = Date.now() + SERVED_WITHIN_MS; awaited.length > 0; await sleep(POLL_MS, undefined, {signal})) {
    const {served} = await fetchApiResources(cluster);
    awaited = awaited.filter(({resource}) => !served.some(({type}) => type.resource === resource));
    if (awaited[0] && Date.now() > deadline) {
      const [{crd, resource}] = awaited;
      throw new UserError(
        located(
          crd,
          `Timed out waiting for the server to serve ${resource}. Check that no other CRD uses the same names.`,
        ),
      );
    }
  }
}
