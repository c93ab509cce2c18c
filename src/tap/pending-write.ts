import {TOOL} from '../model/tool.js';
import type {Verb} from '../model/write.js';
import type {Cluster} from '../kube/cluster.js';
import {sendsDeleteOptions} from '../kube/finished-write.js';
import {factsOfPayload, type Payload} from './body.js';
import type {PendingWrite} from './interceptor.js';
import type {Route, WriteRoute} from './route.js';
import {requestAsTool} from './upstream.js';

export interface SentWrite extends Payload {
  route: WriteRoute;
  url: string;
}

/**
 * The verbs that can create an object, besides server-side apply. A few kinds, such as Endpoints, can be created by an
 * update.
 */
const CREATING_METHODS: Partial<Record<Verb, string>> = {create: 'POST', update: 'PUT'};

/** Undefined for a dry run that is asked for in the body. */
export function pendingWrite(cluster: Cluster, sent: SentWrite): PendingWrite | undefined {
  const {route} = sent;
  const facts = factsOfPayload(sent, sendsDeleteOptions(route) ? 'delete-options' : 'object');
  if (facts.dryRun) return undefined;
  const creates = route.verb === 'create';
  const name = route.name ?? (creates ? facts.name : undefined);
  return {
    ...route,
    name,
    generateName: creates && name === undefined ? facts.generateName : undefined,
    owners: facts.owners,
    sentVersion: facts.version,
    objectPath: name === undefined ? undefined : objectPathOf(sent, name),
    createFirst: () => sendAsTool(cluster, sent),
  };
}

/** The path of the object itself, with no subresource or query. */
export function objectPathOf({route, url}: {route: Route; url: string}, name: string): string {
  const segments = url.replace(/\?.*/, '').split('/').filter(Boolean);
  const collectionLength = (segments[0] === 'apis' ? 4 : 3) + (route.namespace === undefined ? 0 : 2);
  return `/${[...segments.slice(0, collectionLength), encodeURIComponent(name)].join('/')}`;
}

async function sendAsTool(cluster: Cluster, {route, url, headers, body}: SentWrite): Promise<number> {
  const applies = route.verb === 'patch' && headers['content-type']?.startsWith('application/apply-patch');
  const method = applies ? 'PATCH' : CREATING_METHODS[route.verb];
  if (method === undefined) throw new Error(`Cannot create the object first: the request is a ${route.verb}.`);
  const [path, ...search] = url.split('?');
  const query = new URLSearchParams(search.join('?'));
  // An apply keeps the controller's field manager, as if an earlier instance had sent it. A second manager would stop
  // the controller from ever changing or removing those fields.
  if (!applies) query.set('fieldManager', TOOL);
  const kept = {'content-type': headers['content-type'], 'content-encoding': headers['content-encoding']};
  return (await requestAsTool(cluster, method, `${path}?${query.toString()}`, kept, body)).code;
}
