import {TOOL} from '../history/tool.js';
import type {Cluster} from '../kube/cluster.js';
import {sendsDeleteOptions} from '../sources/finished-write.js';
import {factsOfPayload, type Payload} from './body.js';
import type {PendingWrite} from './interceptor.js';
import type {WriteRoute} from './route.js';
import {askAsTool} from './upstream.js';

export interface SentWrite extends Payload {
  route: WriteRoute;
  url: string;
}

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
    forestall: () => forestall(cluster, sent),
  };
}

export function objectPathOf({route, url}: SentWrite, name: string): string {
  const segments = url.replace(/\?.*/, '').split('/').filter(Boolean);
  if (route.subresource !== undefined) segments.pop();
  if (route.name === undefined) segments.push(encodeURIComponent(name));
  return `/${segments.join('/')}`;
}

async function forestall(cluster: Cluster, {route, url, headers, body}: SentWrite): Promise<number> {
  if (route.verb !== 'create') throw new Error(`Only a create can be forestalled, and this is a ${route.verb}.`);
  const [path, ...search] = url.split('?');
  const query = new URLSearchParams(search.join('?'));
  query.set('fieldManager', TOOL);
  const kept = {'content-type': headers['content-type'], 'content-encoding': headers['content-encoding']};
  return (await askAsTool(cluster, 'POST', `${path}?${query.toString()}`, kept, body)).code;
}
