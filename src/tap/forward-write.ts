import type {ClientRequest, IncomingMessage, ServerResponse} from 'node:http';
import type {Cluster} from '../kube/cluster.js';
import type {Interception, Interceptor} from './interceptor.js';
import type {Leases} from './leases.js';
import {pendingWrite} from './pending-write.js';
import type {WriteRoute} from './route.js';
import {failGateway, openUpstream, readAll, replyHeaders, replyTo} from './upstream.js';
import type {Reply, WriteLog} from './write-log.js';

/** A write whose client has gone is usually stored all the same. This long is allowed to learn its outcome. */
const ABANDONED_WRITE_MS = 1000;

/** Passes on a write whole, then its reply whole. With no hook on, the client doesn't wait for bodies to be read. */
export async function forwardWrite(
  {cluster, log, interceptor, leases}: {cluster: Cluster; log: WriteLog; interceptor: Interceptor; leases: Leases},
  route: WriteRoute,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  let interception: Required<Interception> | undefined;
  let record: (reply: Reply) => void;
  let reply: Reply;
  let headers: string[];
  try {
    const sent = {route, url: request.url ?? '/', headers: request.headers, body: await readAll(request)};
    const noteLease = await leases.begin(sent);
    interception = interceptor.offer(route.resource, () => pendingWrite(cluster, sent));
    await interception?.before();

    const upstream = await openUpstream(cluster, request, {'content-length': sent.body.length});
    const replied = replyTo(upstream);
    record = log.begin(route, sent);
    upstream.end(sent.body);
    abortWith(response, upstream);

    const head = await replied;
    reply = {code: head.statusCode ?? 502, headers: head.headers, body: await readAll(head), at: Date.now()};
    headers = replyHeaders(head);
    if (!interception) response.writeHead(reply.code, headers).end(reply.body);
    noteLease?.(reply);
  } catch (error) {
    failGateway(response, error);
    return;
  }
  record(reply);
  if (!interception) return;
  if ((await interception.after(reply.code)) === 'lose') response.destroy();
  else response.writeHead(reply.code, headers).end(reply.body);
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
