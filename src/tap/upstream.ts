import type {ClientRequest, IncomingMessage, OutgoingHttpHeaders, ServerResponse} from 'node:http';
import {finished} from 'node:stream/promises';
import type {Cluster} from '../kube/cluster.js';
import {messageOf} from '../user-error.js';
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
): Promise<ClientRequest> {
  // Left out, the User-Agent would be the tool's, and the controller's writes would pass for the tool's own.
  const headers: OutgoingHttpHeaders = {'user-agent': '', ...endToEnd(request), ...extra};
  delete headers.host;
  delete headers.authorization;
  return cluster.open(request.method ?? 'GET', request.url ?? '/', headers);
}

/** A request of the tool's own, under its own User-Agent, in whatever encoding the controller uses. */
export async function askAsTool(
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

/** Names and values in turn, so that a repeated header such as Warning stays repeated. */
export function replyHeaders({rawHeaders}: IncomingMessage, without: string[] = []): string[] {
  return rawHeaders.filter((_, index) => {
    const name = rawHeaders[index - (index % 2)]?.toLowerCase() ?? '';
    return !HOP_BY_HOP.has(name) && !without.includes(name);
  });
}

/** Its error listener stays on, because a socket can still fail after the reply has begun. */
export function replyTo(upstream: ClientRequest): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => upstream.on('response', resolve).on('error', reject));
}

/** A reply that has begun is broken off, so that half a list can't pass for a whole one. */
export function failGateway(response: ServerResponse, error: unknown): void {
  if (response.headersSent) response.destroy();
  else sendStatus(response, 502, 'BadGateway', `the tap could not reach the API server: ${messageOf(error)}`);
}

export function sendStatus(response: ServerResponse, code: number, reason: string, message: string): void {
  response.writeHead(code, {'content-type': 'application/json'});
  response.end(
    JSON.stringify({kind: 'Status', apiVersion: 'v1', metadata: {}, status: 'Failure', message, reason, code}),
  );
}
