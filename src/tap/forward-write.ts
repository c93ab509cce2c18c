import type {ClientRequest, IncomingMessage, ServerResponse} from 'node:http';
import {finished} from 'node:stream/promises';
import type {Cluster} from '../kube/cluster.js';
import type {WriteRoute} from './route.js';
import {failGateway, openUpstream, replyHeaders, replyTo} from './upstream.js';
import type {Reply, WriteLog} from './write-log.js';

/** A write whose client has gone is usually stored all the same. This long is allowed to learn its outcome. */
export const ABANDONED_WRITE_MS = 1000;

/** Passes on a write whole, then its reply whole. Bodies are read only afterwards, so the client doesn't wait for that. */
export async function forwardWrite(
  {cluster, log}: {cluster: Cluster; log: WriteLog},
  route: WriteRoute,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  let record: (reply: Reply) => void;
  let reply: Reply;
  try {
    const body = await readAll(request);
    const upstream = await openUpstream(cluster, request, {'content-length': body.length});
    const replied = replyTo(upstream);
    record = log.begin(route, {headers: request.headers, body});
    upstream.end(body);
    abortWith(response, upstream);

    const head = await replied;
    reply = {code: head.statusCode ?? 502, headers: head.headers, body: await readAll(head), at: Date.now()};
    response.writeHead(reply.code, replyHeaders(head)).end(reply.body);
  } catch (error) {
    failGateway(response, error);
    return;
  }
  record(reply);
}

async function readAll(message: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  await finished(message.on('data', (chunk: Buffer) => chunks.push(chunk)));
  return Buffer.concat(chunks);
}

function abortWith(response: ServerResponse, upstream: ClientRequest): void {
  const abort = (): void => {
    if (response.writableEnded) return;
    const timer = setTimeout(() => upstream.destroy(), ABANDONED_WRITE_MS).unref();
    upstream.on('close', () => clearTimeout(timer));
  };
  if (response.destroyed) abort();
  else response.on('close', abort);
}
