import type {Address, Verb} from '../model/write.js';
import {storesNothing} from '../kube/stores-nothing.js';

/** What a request asks of a resource. */
export interface Route extends Address {
  subresource?: string;
  /** `other`: a read, a dry run, a review or a connection to a Pod. */
  verb: Verb | 'watch' | 'other';
  /** A streaming list: a watch that begins with every object, and then a bookmark. */
  listsFirst?: true;
  /** For a watch that resumes: the resourceVersion after which it wants events. */
  from?: string;
}

export type WriteRoute = Route & {verb: Verb};

export const LEASES = 'leases.coordination.k8s.io';

const WRITES: Record<string, Verb> = {POST: 'create', PUT: 'update', PATCH: 'patch', DELETE: 'delete'};
const NAMESPACE_SUBRESOURCES = new Set(['status', 'finalize']);

/** Undefined for what is not a resource: discovery, health, metrics. */
export function routeOf(method: string, url: string): Route | undefined {
  const [path = '', ...search] = url.split('?');
  const query = new URLSearchParams(search.join('?'));
  const [root, ...parts] = path.split('/').filter(Boolean).map(decode);
  if (root !== 'api' && root !== 'apis') return undefined;
  const group = root === 'apis' ? parts.shift() : undefined;
  parts.shift(); // The version.
  const watchPath = parts[0] === 'watch' && parts.shift() !== undefined;
  const namespaced = parts[0] === 'namespaces' && parts[2] !== undefined && !NAMESPACE_SUBRESOURCES.has(parts[2]);
  const namespace = namespaced ? parts.splice(0, 2)[1] : undefined;
  const [plural, name, subresource] = parts;
  if (plural === undefined) return undefined;

  const resource = group === undefined ? plural : `${plural}.${group}`;
  const route = {resource, namespace, name, subresource};
  const verb = WRITES[method];
  if (verb === undefined) {
    const isSet = (option: string): boolean => !/^(?:0|false)$/i.test(query.get(option) ?? 'false');
    if (!watchPath && !(name === undefined && isSet('watch'))) return {...route, verb: 'other'};
    // Without bookmarks, the server doesn't say where the list ends.
    const listsFirst = isSet('sendInitialEvents') && isSet('allowWatchBookmarks');
    const from = isSet('sendInitialEvents') || !isSet('resourceVersion') ? undefined : query.get('resourceVersion');
    return {...route, verb: 'watch', ...(listsFirst && {listsFirst}), ...(from && {from})};
  }
  if (query.get('dryRun') || storesNothing(resource, subresource)) return {...route, verb: 'other'};
  return {...route, verb: verb === 'delete' && name === undefined ? 'deletecollection' : verb};
}

export function isWrite(route: Route | undefined): route is WriteRoute {
  return route !== undefined && route.verb !== 'watch' && route.verb !== 'other';
}

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
