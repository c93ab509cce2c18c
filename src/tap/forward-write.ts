import type {ClientRequest, IncomingMessage, ServerResponse} from 'node:http';
import type {Cluster} from '../kube/cluster.js';
import {isDenial, type Guard} from './guard.js';
import type {Interception, Interceptor} from './interceptor.js';
import type {Leases} from './leases.js';
import {pendingWrite} from './pending-write.js';
import type {WriteRoute} from './route.js';
import {failGateway, sendDenial, sendError} from './send-status.js';
import {openUpstream, readAll, replyHeaders, replyTo} from './upstream.js';
import type {Reply, WriteLog} from './write-log.js';

/** How long to wait for the outcome of a write whose client has disconnected. The server usually stores it anyway. */
const ABANDONED_WRITE_MS = 1000;

interface WriteParts {
  /** The controller's connection. */
  cluster: Cluster;
  /** The tool's own connection, for writes that compete with the controller's. */
  own: Cluster;
  log: WriteLog;
  interceptor: Interceptor;
  leases: Leases;
  guard?: Guard;
}

/**
 * Buffers and forwards a write, then its reply. Unless a hook is installed, the client doesn't wait for the write log
 * to parse bodies.
 */
export async function forwardWrite(
  {cluster, own, log, interceptor, leases, guard}: WriteParts,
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
    const permit = (await guard?.checkWrite(sent)) ?? {};
    if (isDenial(permit)) return sendDenial(response, permit);
    const noteLease = await leases.begin(sent);
    interception = interceptor.offer(route.resource, () => pendingWrite(own, sent));
    const error = await interception?.before();
    if (error) {
      if (!error.unreported) log.begin(route, sent)({...error, at: Date.now()});
      return sendError(response, error);
    }

    const upstream = await openUpstream(cluster, request, {'content-length': sent.body.length});
    const replied = replyTo(upstream);
    record = log.begin(route, sent);
    upstream.end(sent.body);
    abortWith(response, upstream);

    const head = await replied;
    reply = {code: head.statusCode ?? 502, headers: head.headers, body: await readAll(head), at: Date.now()};
    headers = replyHeaders(head);
    permit.onReply?.(reply);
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
