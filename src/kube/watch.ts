import type {ClientRequest, IncomingMessage} from 'node:http';
import {isMap, type KubeObject} from '../model/object.js';
import {LineSplitter} from '../files/line-splitter.js';
import {UserError} from '../model/user-error.js';
import {ApiError} from './api-error.js';
import {pathOf, type Cluster, type ResourceType} from './cluster.js';
import {batchWhenBusy} from './batch-when-busy.js';
import type {Selection} from './list.js';
import {networkError, apiErrorOf, send} from './reply.js';

export type ChangeEvent = 'added' | 'modified' | 'deleted';

export interface WatchRequest extends Selection {
  resourceVersion: string;
  idleTimeoutMs: number;
  /** How soon the server should end the watch. Defaults to somewhat less than `idleTimeoutMs`. */
  serverTimeoutMs?: number;
  /** Whether a busy type's events may be delayed a little and read in batches. */
  batched?: boolean;
  metadataOnly?: boolean;
  signal: AbortSignal;
  onOpen(): void;
  onEvent(event: ChangeEvent | 'bookmark', object: KubeObject): void;
}

export type WatchEnd =
  | {how: 'closed'}
  /** `silent`: the connection may have been dead since its last event. */
  | {how: 'failed'; error: UserError; silent?: boolean}
  /** Resuming would skip the unreadable event, or meet it again. */
  | {how: 'garbled'};

const METADATA_ONLY = 'application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json';

const EVENTS = new Map<unknown, ChangeEvent | 'bookmark'>([
  ['ADDED', 'added'],
  ['MODIFIED', 'modified'],
  ['DELETED', 'deleted'],
  ['BOOKMARK', 'bookmark'],
]);

/**
 * Runs one watch request to its end. A server or network error is returned; only an exception from a callback rejects.
 */
export async function watch(cluster: Cluster, type: ResourceType, options: WatchRequest): Promise<WatchEnd> {
  const {signal, idleTimeoutMs} = options;
  const failed = (error: unknown): WatchEnd => ({how: 'failed', error: networkError(error, cluster.server)});
  let request: ClientRequest;
  try {
    request = await cluster.open('GET', watchPath(type, options), {
      accept: options.metadataOnly ? METADATA_ONLY : 'application/json',
    });
  } catch (error) {
    return failed(error);
  }

  let finish: (end: WatchEnd) => void = () => undefined;
  const abort = (): void => finish({how: 'closed'});
  const idle = setTimeout(() => {
    const error = new UserError(`The watch of ${type.resource} was silent for ${idleTimeoutMs / 1000}s.`);
    finish({how: 'failed', error, silent: true});
  }, idleTimeoutMs);
  let finished = false;
  try {
    return await new Promise<WatchEnd>((resolve, reject) => {
      finish = (end) => {
        finished = true;
        resolve(end);
      };
      const guarded = (step: () => void): void => {
        try {
          if (!finished) step();
        } catch (error) {
          finished = true;
          reject(error instanceof Error ? error : new Error(String(error)));
        }
      };
      const read = async (response: IncomingMessage): Promise<void> => {
        if (response.statusCode !== 200) throw await apiErrorOf(response, cluster.server);
        const lines = new LineSplitter();
        response.on('error', (error) => finish(failed(error)));
        response.on('end', () =>
          finish(lines.midLine ? failed(new UserError('The watch ended in the middle of an event.')) : {how: 'closed'}),
        );
        response.on('data', (chunk: Buffer) =>
          guarded(() => {
            idle.refresh();
            for (const line of lines.split(chunk)) {
              const end = deliver(line, options);
              if (end) finish(end);
              if (finished) return;
            }
          }),
        );
        if (options.batched) batchWhenBusy(response);
        guarded(() => options.onOpen());
      };
      send(request)
        .then(read)
        .catch((error: unknown) => finish(failed(error)));
      signal.addEventListener('abort', abort);
      if (signal.aborted) abort();
    });
  } finally {
    clearTimeout(idle);
    signal.removeEventListener('abort', abort);
    // This does nothing to a completed request, whose socket is kept for reuse.
    request.destroy();
  }
}

function watchPath(type: ResourceType, options: WatchRequest): string {
  const {namespace, labelSelector, fieldSelector, resourceVersion, idleTimeoutMs} = options;
  // The server ends each watch before our idle timeout would, so that silence can only mean a dead connection.
  const serverTimeoutMs = options.serverTimeoutMs ?? idleTimeoutMs * (0.5 + Math.random() / 4);
  const query = new URLSearchParams({
    watch: 'true',
    allowWatchBookmarks: 'true',
    resourceVersion,
    timeoutSeconds: String(Math.max(1, Math.floor(serverTimeoutMs / 1000))),
    ...(labelSelector && {labelSelector}),
    ...(fieldSelector && {fieldSelector}),
  });
  return `${pathOf(type, namespace)}?${query.toString()}`;
}

function deliver(line: string, options: WatchRequest): WatchEnd | undefined {
  let parsed: unknown;
  try {
    parsed = JSON.parse(line);
  } catch {
    return {how: 'garbled'};
  }
  if (!isMap(parsed) || !isMap(parsed.object)) return {how: 'garbled'};
  const {type, object} = parsed;
  if (type === 'ERROR') {
    const {code = 500, reason = '', message = ''} = object as {code?: number; reason?: string; message?: string};
    return {how: 'failed', error: new ApiError(code, reason, message)};
  }
  const event = EVENTS.get(type);
  if (!event || !isMap(object.metadata) || typeof object.metadata.resourceVersion !== 'string') return {how: 'garbled'};
  options.onEvent(event, object as unknown as KubeObject);
  return undefined;
}
