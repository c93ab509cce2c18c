import {randomBytes, timingSafeEqual} from 'node:crypto';
import {once, type EventEmitter} from 'node:events';
import type {IncomingMessage, ServerResponse} from 'node:http';
import {createServer} from 'node:https';
import type {AddressInfo} from 'node:net';
import {join} from 'node:path';
import type {Duplex} from 'node:stream';
import {loopbackCertificate} from '../kube/certificate.js';
import type {Cluster} from '../kube/cluster.js';
import {writeKubeconfig} from '../kube/write-kubeconfig.js';
import {makeScratchDir} from '../process/scratch.js';
import type {OnWrite} from '../kube/finished-write.js';
import {Activity, type RequestListener} from './activity.js';
import type {Confinement} from './confinement.js';
import type {Faults} from './faults.js';
import {forwardStream} from './forward-stream.js';
import {forwardUpgrade, refuseUpgrade} from './forward-upgrade.js';
import {forwardWrite} from './forward-write.js';
import {Guard} from './guard.js';
import {Interceptor} from './interceptor.js';
import {Leases} from './leases.js';
import type {StreamHandling} from './stream-handling.js';
import {isWrite, LEASES, routeOf, type Route} from './route.js';
import {ReadFaults} from './read-faults.js';
import {sendError, sendStatus} from './send-status.js';
import {StaleReads} from './stale-reads.js';
import {StreamFaults, type OpenGate} from './stream-faults.js';
import {WriteLog} from './write-log.js';

/** A proxy in front of the API server, which sees every write that a controller makes. */
export interface Tap {
  /** The path of a kubeconfig that leads here. */
  readonly kubeconfig: string;
  readonly faults: Faults;
  /** The resources, such as `deployments.apps`, that have an open watch now. */
  watched(): Set<string>;
  /** A namespace in which the controller looks for this resource, if it doesn't look in all. */
  confinedTo(resource: string): string | undefined;
  /** Calls the listener for each request as it arrives. Returns a function that unsubscribes. */
  listen(listener: RequestListener): () => void;
  /**
   * Releases the Leases acquired through the tap since the last call, unless they have a new holder. Call it after the
   * controller has exited.
   */
  releaseLeases(): Promise<void>;
  /** Drops every client, waits for the outcome of writes already forwarded, and removes the kubeconfig. */
  close(): Promise<void>;
}

export interface TapOptions {
  onWrite: OnWrite;
  /** The connection for the controller's requests, if it has an identity and a namespace of its own. */
  identity?: Cluster;
  /** Absent to let the controller see and change everything. */
  confinement?: Confinement;
}

export async function startTap(own: Cluster, {onWrite, identity, confinement}: TapOptions): Promise<Tap> {
  const cluster = identity ?? own;
  const {ca, cert, key} = await loopbackCertificate();
  const token = randomBytes(32).toString('hex');
  const activity = new Activity();
  const log = new WriteLog(onWrite);
  const streams = new StreamFaults();
  const interceptor = new Interceptor();
  const reads = new ReadFaults();
  const staleReads = new StaleReads(cluster, streams);
  const leases = new Leases(own);
  const guard = confinement && new Guard(own, confinement);
  /** The writes in flight, with their resources. */
  const writes = new Map<Promise<void>, string>();
  const sockets = new Set<Duplex>();

  /** Records a request. For a watch, returns the function that applies faults to it. */
  function noteRequest(route: Route | undefined, exchange: EventEmitter): OpenGate | undefined {
    const onListed = route?.listsFirst && activity.noteStreamingList(route, exchange);
    if (!onListed) activity.note(route, exchange);
    return route?.verb === 'watch' ? (format) => streams.gate(route.resource, format, onListed, route.from) : undefined;
  }

  function handlingOf(route: Route | undefined, {method = 'GET', url = '/'}: IncomingMessage): StreamHandling {
    return {
      isVisible: guard?.filters(route, method) ? (metadata) => guard.isVisible(route.resource, metadata) : undefined,
      denial: guard?.checkOther(route, method, url),
    };
  }

  function onRequest(request: IncomingMessage, response: ServerResponse): void {
    if (!hasToken(request, token)) return sendStatus(response, 401, 'Unauthorized', 'Unauthorized');
    if (!request.url?.startsWith('/')) return sendStatus(response, 400, 'BadRequest', 'the target must be a path');
    const route = routeOf(request.method ?? 'GET', request.url);
    const openGate = noteRequest(route, response);
    const error = reads.offer(route, request.method);
    if (error) return sendError(response, error);
    if (!isWrite(route))
      return void staleReads
        .adapt(route, request, {openGate, ...handlingOf(route, request)})
        .then((handling) => forwardStream(cluster, handling, request, response));
    const write = forwardWrite({cluster, own, log, interceptor, leases, guard}, route, request, response).finally(() =>
      writes.delete(write),
    );
    writes.set(write, route.resource);
  }

  function onUpgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    socket.on('error', () => socket.destroy());
    if (!hasToken(request, token)) return refuseUpgrade(socket, '401 Unauthorized');
    if (!request.url?.startsWith('/')) return refuseUpgrade(socket, '400 Bad Request');
    const route = routeOf(request.method ?? 'GET', request.url);
    // The server would store the write despite the Upgrade header, bypassing the guard and the write log.
    if (guard && isWrite(route)) return refuseUpgrade(socket, '400 Bad Request');
    void staleReads
      .adapt(route, request, {openGate: noteRequest(route, socket), ...handlingOf(route, request)})
      .then((handling) => forwardUpgrade(cluster, handling, request, socket, head));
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
      expire: (resource) => streams.expire(resource),
      serveOlder: (states) => staleReads.begin(states),
      readsAnyVersion: (resource) => staleReads.readAtAnyVersion.has(resource),
      onStreamEffect: (listener) => streams.listen(listener),
      intercept: (hook) => interceptor.add(hook),
      interceptReads: (hook) => reads.add(hook),
    },
    async releaseLeases() {
      // Wait only for Lease writes: another write may be blocked on the hook that called this.
      await Promise.allSettled([...writes].flatMap(([write, resource]) => (resource === LEASES ? [write] : [])));
      await leases.release();
    },
    watched: () => activity.watched(),
    confinedTo: (resource) => activity.confinedTo(resource),
    listen: (listener) => activity.listen(listener),
    close,
  };
}

function hasToken({headers}: IncomingMessage, token: string): boolean {
  const given = Buffer.from(/^bearer (.*)$/i.exec(headers.authorization ?? '')?.[1] ?? '');
  return given.length === token.length && timingSafeEqual(given, Buffer.from(token));
}
