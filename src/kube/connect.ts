import type {IncomingMessage} from 'node:http';
import {setTimeout as sleep} from 'node:timers/promises';
import manifest from '../../package.json' with {type: 'json'};
import {rememberSecret} from '../model/redact.js';
import {TOOL} from '../model/tool.js';
import {UserError} from '../model/user-error.js';
import type {ApiError} from './api-error.js';
import type {Cluster, RequestOptions} from './cluster.js';
import {findEndpoint, type Overrides} from './endpoint.js';
import type {Terminal} from './exec-plugin.js';
import {networkError, apiErrorOf, send} from './reply.js';
import {transportTo, type Transport} from './transport.js';

export interface ConnectOptions extends Overrides {
  /** For each request(), not for streams. 0 means no timeout. */
  requestTimeoutMs?: number;
  /** The User-Agent's product, and the field manager of writes. */
  name?: string;
  /** Without one, a credential plugin cannot prompt, and what it prints on stderr is discarded. */
  terminal?: Terminal;
}

const DEFAULT_TIMEOUT_MS = 30_000;
const MAX_RETRIES = 5;
const MAX_RETRY_AFTER_SECONDS = 10;
const MANAGED_METHODS = new Set(['POST', 'PUT', 'PATCH']);

/**
 * Works out the server and the identity as kubectl does. Contacts nothing, and runs no plugin, until the first request.
 */
export async function connect(options: ConnectOptions = {}): Promise<Cluster> {
  const {name = TOOL, requestTimeoutMs = DEFAULT_TIMEOUT_MS} = options;
  const endpoint = await findEndpoint(options);
  const transport = await transportTo(endpoint, `${name}/${manifest.version}`, options.terminal);
  return {
    server: transport.server,
    context: endpoint.context,
    namespace: endpoint.namespace,
    open: transport.open,
    dropIdle: transport.dropIdle,
    close: transport.close,
    async request<Reply>(method: string, path: string, request: RequestOptions = {}): Promise<Reply> {
      // A Secret's values must be marked for redaction before a reply or a controller's log can quote them.
      rememberSecret(request.body);
      const defaults: Record<string, string> = MANAGED_METHODS.has(method) ? {fieldManager: name} : {};
      const target = withQuery(path, request.query, defaults);
      return (await withRetries(
        () => attempt(transport, method, target, request, requestTimeoutMs),
        request.signal,
      )) as Reply;
    },
  };
}

function withQuery(path: string, query: RequestOptions['query'] = {}, defaults: Record<string, string>): string {
  const mark = path.includes('?') ? path.indexOf('?') : path.length;
  const parameters = new URLSearchParams(path.slice(mark));
  for (const [key, value] of Object.entries(query)) if (value !== undefined) parameters.set(key, value);
  for (const [key, value] of Object.entries(defaults)) if (!parameters.has(key)) parameters.set(key, value);
  return parameters.size === 0 ? path : `${path.slice(0, mark)}?${parameters.toString()}`;
}

type Outcome = {reply: unknown} | {error: UserError | ApiError; retry?: 'once' | {afterMs: number}};

async function withRetries(once: () => Promise<Outcome>, signal: AbortSignal | undefined): Promise<unknown> {
  let retriedOnce = false;
  for (let retries = 0; ; retries++) {
    signal?.throwIfAborted();
    const outcome = await once();
    if ('reply' in outcome) return outcome.reply;
    signal?.throwIfAborted();
    const {error, retry} = outcome;
    if (retry === undefined || retries === MAX_RETRIES || (retry === 'once' && retriedOnce)) throw error;
    if (retry === 'once') retriedOnce = true;
    else await sleep(retry.afterMs, undefined, {signal}).catch(() => undefined);
  }
}

async function attempt(
  transport: Transport,
  method: string,
  target: string,
  {body, contentType, accept = 'application/json, */*', signal}: RequestOptions,
  timeoutMs: number,
): Promise<Outcome> {
  const payload = body === undefined || Buffer.isBuffer(body) ? body : Buffer.from(JSON.stringify(body));
  const request = await transport.open(method, target, {
    accept,
    'content-type': payload && (contentType ?? `application/${method === 'PATCH' ? 'merge-patch+json' : 'json'}`),
    'content-length': payload?.length,
  });

  // A request that still waits for a proxy's tunnel emits nothing when destroyed, so stopping has its own promise.
  let stop: (error: UserError) => void = () => undefined;
  const stopped = new Promise<Outcome>((resolve) => {
    stop = (error) => {
      resolve({error});
      request.destroy();
    };
  });
  const abort = (): void => stop(new UserError('The request was cancelled.'));
  const timeOut = (): void =>
    stop(
      new UserError(
        `The API server at ${transport.route} did not answer within ${timeoutMs / 1000}s. Check the cluster, or raise --request-timeout.`,
      ),
    );
  const timer = timeoutMs > 0 ? setTimeout(timeOut, timeoutMs) : undefined;
  signal?.addEventListener('abort', abort);
  try {
    const answered = send(request, payload).then((response) => outcomeOf(response, transport.server));
    if (signal?.aborted) abort();
    return await Promise.race([stopped, answered]);
  } catch (error) {
    // The server may close an idle socket just as we reuse it. Only a read is safe to send twice.
    const stale = method === 'GET' && request.reusedSocket && !(error instanceof UserError);
    return {error: networkError(error, transport.route), retry: stale ? {afterMs: 0} : undefined};
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}

async function outcomeOf(response: IncomingMessage, server: string): Promise<Outcome> {
  const {statusCode = 0, headers} = response;
  if (statusCode >= 300) {
    const error = await apiErrorOf(response, server);
    // The transport has dropped the rejected credential, so the next attempt gets a new one.
    if (statusCode === 401) return {error, retry: 'once'};
    const seconds = Number(headers['retry-after']);
    if (statusCode !== 429 || !(seconds >= 0)) return {error};
    return {error, retry: {afterMs: Math.min(seconds, MAX_RETRY_AFTER_SECONDS) * 1000}};
  }
  const chunks: Buffer[] = [];
  for await (const chunk of response) chunks.push(chunk as Buffer);
  const text = Buffer.concat(chunks).toString();
  if (text === '' || !headers['content-type']?.includes('json')) return {reply: text};
  try {
    return {reply: JSON.parse(text)};
  } catch {
    return {error: new UserError(`The server at ${server} sent broken JSON. Check that it is an API server.`)};
  }
}
