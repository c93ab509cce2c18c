import {randomBytes, timingSafeEqual} from 'node:crypto';
import {once} from 'node:events';
import type {IncomingMessage, ServerResponse} from 'node:http';
import {createServer} from 'node:https';
import type {AddressInfo} from 'node:net';
import {join} from 'node:path';
import type {Duplex} from 'node:stream';
import {loopbackCertificate} from '../kube/certificate.js';
import type {Cluster} from '../kube/cluster.js';
import {writeKubeconfig} from '../kube/write-kubeconfig.js';
import {makeScratchDir} from '../process/scratch.js';
import type {OnWrite} from '../sources/finished-write.js';
import {Activity, type RequestListener} from './activity.js';
import type {Faults} from './faults.js';
import {forwardStream} from './forward-stream.js';
import {forwardUpgrade, refuseUpgrade} from './forward-upgrade.js';
import {forwardWrite} from './forward-write.js';
import {Interceptor} from './interceptor.js';
import {Leases} from './leases.js';
import {isWrite, LEASES, routeOf} from './route.js';
import {StreamFaults} from './stream-faults.js';
import {sendStatus} from './upstream.js';
import {WriteLog} from './write-log.js';

export type {OnWrite};

/** A proxy in front of the API server, which sees every write that a controller makes. */
export interface Tap {
  /** The path of a kubeconfig that leads here. */
  readonly kubeconfig: string;
  readonly faults: Faults;
  /** The resources, such as `deployments.apps`, that have an open watch now. */
  watched(): Set<string>;
  /** A namespace in which the controller looks for this resource, if it doesn't look in all. */
  confinedTo(resource: string): string | undefined;
  /** Tells of each request as it arrives, until the result is called. */
  listen(listener: RequestListener): () => void;
  /** Frees the Leases taken through the tap since the last call, unless they have a new holder. For when the taker has ended. */
  releaseLeases(): Promise<void>;
  /** Drops every client, waits for the outcome of writes already forwarded, and removes the kubeconfig. */
  close(): Promise<void>;
}

export async function startTap(cluster: Cluster, {onWrite}: {onWrite: OnWrite}): Promise<Tap> {
  const {ca, cert, key} = await loopbackCertificate();
  const token = randomBytes(32).toString('hex');
  const activity = new Activity();
  const log = new WriteLog(onWrite);
  const streams = new StreamFaults();
  const interceptor = new Interceptor();
  const leases = new Leases(cluster);
  /** Those in flight, with their resources. */
  const writes = new Map<Promise<void>, string>();
  const sockets = new Set<Duplex>();

  function onRequest(request: IncomingMessage, response: ServerResponse): void {
    if (!carries(request, token)) return sendStatus(response, 401, 'Unauthorized', 'Unauthorized');
    if (!request.url?.startsWith('/')) return sendStatus(response, 400, 'BadRequest', 'the target must be a path');
    const route = routeOf(request.method ?? 'GET', request.url);
    activity.note(route, response);
    if (!isWrite(route)) return void forwardStream({cluster, streams}, route, request, response);
    const write = forwardWrite({cluster, log, interceptor, leases}, route, request, response).finally(() =>
      writes.delete(write),
    );
    writes.set(write, route.resource);
  }

  function onUpgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    socket.on('error', () => socket.destroy());
    if (!carries(request, token)) return refuseUpgrade(socket, '401 Unauthorized');
    if (!request.url?.startsWith('/')) return refuseUpgrade(socket, '400 Bad Request');
    activity.note(routeOf(request.method ?? 'GET', request.url), socket);
    void forwardUpgrade(cluster, request, socket, head);
  }

  // No timeouts: closing an idle connection could break a write that the controller was just sending on it.
  const server = createServer({cert, key, requestTimeout: 0, keepAliveTimeout: 0, maxHeaderSize: 1024 * 1024});
  server.on('request', onRequest).on('upgrade', onUpgrade);
  server.on('connection', (socket: Duplex) => sockets.add(socket.on('close', () => sockets.delete(socket))));

  const scratch = await makeScratchDir();
  const kubeconfig = join(scratch.path, 'kubeconfig');
  async function close(): Promise<void> {
    server.close();
    for (const socket of sockets) socket.destroy();
    interceptor.close();
    await Promise.allSettled(writes.keys());
    await scratch.remove();
  }

  try {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const address = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
    await writeKubeconfig(kubeconfig, {
      name: 'reconcile-tap',
      server: address,
      ca,
      token,
      namespace: cluster.namespace,
    });
  } catch (error) {
    await close();
    throw error;
  }
  return {
    kubeconfig,
    faults: {
      delay: (resource, delayMs) => streams.add({resource, delayMs, held: false}),
      hold: (resource) => streams.add({resource, delayMs: 0, held: true}),
      onStreamEffect: (listener) => streams.listen(listener),
      intercept: (hook) => interceptor.add(hook),
    },
    async releaseLeases() {
      // Only these are waited for: another write may be waiting on the hook that asked for this.
      await Promise.allSettled([...writes].flatMap(([write, resource]) => (resource === LEASES ? [write] : [])));
      await leases.release();
    },
    watched: () => activity.watched(),
    confinedTo: (resource) => activity.confinedTo(resource),
    listen: (listener) => activity.listen(listener),
    close,
  };
}

function carries({headers}: IncomingMessage, token: string): boolean {
  const given = Buffer.from(/^bearer (.*)$/i.exec(headers.authorization ?? '')?.[1] ?? '');
  return given.length === token.length && timingSafeEqual(given, Buffer.from(token));
}
