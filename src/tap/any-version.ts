import type {Route} from './route.js';

/** Options that only a watch has, or that would stop a list from being whole and of one version. */
const NOT_FOR_LIST = ['watch', 'sendInitialEvents', 'allowWatchBookmarks', 'timeoutSeconds', 'limit', 'continue'];

/**
 * Whether a request asks for a collection in any state, however old: a list with resourceVersion=0, or a watch that
 * begins with one. With no resourceVersion, as in client-go's streaming lists, a read must be consistent.
 */
export function allowsAnyVersion({verb, name}: Route, method: string, url: string): boolean {
  const {query} = split(url);
  if (method !== 'GET' || name !== undefined || query.get('resourceVersion') !== '0') return false;
  const match = query.get('resourceVersionMatch') || undefined;
  // The server refuses the other combinations, and must be left to say so.
  if (verb !== 'watch') return !query.get('continue') && (match ?? 'NotOlderThan') === 'NotOlderThan';
  if (!query.has('sendInitialEvents')) return match === undefined;
  return match === 'NotOlderThan' && !/^(?:0|false)$/i.test(query.get('sendInitialEvents') ?? '');
}

export function versionIn(url: string): string {
  return split(url).query.get('resourceVersion') ?? '';
}

/** The list of what a list or watch selects, at exactly this version, or else now. */
export function listUrl(url: string, version?: string): string {
  const {path, query} = split(url);
  for (const option of [...NOT_FOR_LIST, 'resourceVersion', 'resourceVersionMatch']) query.delete(option);
  if (version !== undefined) {
    query.set('resourceVersion', version);
    query.set('resourceVersionMatch', 'Exact');
  }
  return `${path.replace(/^(\/api\/[^/]+|\/apis\/[^/]+\/[^/]+)\/watch\//, '$1/')}?${query.toString()}`;
}

/** The same watch, for only what has changed since this version. */
export function watchUrl(url: string, version: string): string {
  const {path, query} = split(url);
  for (const option of ['sendInitialEvents', 'resourceVersionMatch']) query.delete(option);
  query.set('resourceVersion', version);
  return `${path}?${query.toString()}`;
}

function split(url: string): {path: string; query: URLSearchParams} {
  const [path = '', ...search] = url.split('?');
  return {path, query: new URLSearchParams(search.join('?'))};
}
