import type {ClientRequest, IncomingMessage, OutgoingHttpHeaders} from 'node:http';
import {finished} from 'node:stream/promises';
import type {Cluster} from '../kube/cluster.js';
import type {Payload} from './body.js';

const OWN_REQUEST_MS = 30_000;

/** These describe one connection, and not the message that it carries. */
const HOP_BY_HOP = new Set([
  'connection',
  'keep-alive',
  'proxy-authorization',
  'proxy-connection',
  'te',
  'trailer',
  'transfer-encoding',
  'upgrade',
]);

/** The same request to the API server, with the user's credentials in place of the tap's token. */
export function openUpstream(
  cluster: Cluster,
  request: IncomingMessage,
  extra: OutgoingHttpHeaders = {},
  url = request.url ?? '/',
): Promise<ClientRequest> {
  // Without this default the tool's User-Agent would be sent, and the controller's writes would look like the tool's.
  const headers: OutgoingHttpHeaders = {'user-agent': '', ...endToEnd(request), ...extra};
  delete headers.host;
  delete headers.authorization;
  return cluster.open(request.method ?? 'GET', url, headers);
}

/**
 * Sends a request under the tool's own User-Agent. It takes raw bytes, so it works in any encoding that the controller
 * uses.
 */
export async function requestAsTool(
  cluster: Cluster,
  method: string,
  target: string,
  headers: OutgoingHttpHeaders,
  body?: Buffer,
): Promise<Payload & {code: number}> {
  const upstream = await cluster.open(method, target, {...headers, 'content-length': body?.length});
  upstream.setTimeout(OWN_REQUEST_MS, () => upstream.destroy());
  const reply = await replyTo(upstream.end(body));
  return {code: reply.statusCode ?? 502, headers: reply.headers, body: await readAll(reply)};
}

export async function readAll(message: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  await finished(message.on('data', (chunk: Buffer) => chunks.push(chunk)));
  return Buffer.concat(chunks);
}

/** A repeated header stays repeated: joined by commas, two Impersonate-Group headers would name one group. */
function endToEnd({headersDistinct}: IncomingMessage): OutgoingHttpHeaders {
  const kept = Object.entries(headersDistinct).filter(([name]) => !HOP_BY_HOP.has(name));
  return Object.fromEntries(kept.map(([name, values]) => [name, values?.length === 1 ? values[0] : values]));
}

/** Alternating names and values, so that a repeated header such as Warning stays repeated. */
export function replyHeaders({rawHeaders}: IncomingMessage, without: string[] = []): string[] {
  return rawHeaders.filter((_, index) => {
    const name = rawHeaders[index - (index % 2)]?.toLowerCase() ?? '';
    return !HOP_BY_HOP.has(name) && !without.includes(name);
  });
}

/** The error listener is never removed, because a socket can still fail after the reply has begun. */
export function replyTo(upstream: ClientRequest): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => upstream.on('response', resolve).on('error', reject));
}
