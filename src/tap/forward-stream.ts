import type {IncomingMessage, ServerResponse} from 'node:http';
import {pipeline} from 'node:stream/promises';
import {createGunzip} from 'node:zlib';
import type {Cluster} from '../kube/cluster.js';
import type {Route} from './route.js';
import type {StreamFaults} from './stream-faults.js';
import {failGateway, openUpstream, replyHeaders, replyTo} from './upstream.js';

/** Passes on a watch, or any other request that stores nothing, byte by byte as it comes, unless a fault is on. */
export async function forwardStream(
  {cluster, streams}: {cluster: Cluster; streams: StreamFaults},
  route: Route | undefined,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  try {
    const chunked = request.headers['transfer-encoding'] === undefined ? {} : {'transfer-encoding': 'chunked'};
    const upstream = await openUpstream(cluster, request, chunked);
    const replied = replyTo(upstream);
    const abort = (): void => {
      if (!response.writableFinished) upstream.destroy();
    };
    if (response.destroyed) abort();
    else response.on('close', abort);
    request.pipe(upstream);

    const reply = await replied;
    const watch = route?.verb === 'watch' && reply.statusCode === 200;
    // A fault may begin at any moment, and the events in a zipped stream can't be told apart.
    const unzip = watch && reply.headers['content-encoding'] === 'gzip';
    const untrue = [...(watch ? ['content-length'] : []), ...(unzip ? ['content-encoding'] : [])];
    response.writeHead(reply.statusCode ?? 502, replyHeaders(reply, untrue));
    // A client's watch call returns on the headers, and the first event may be minutes away.
    response.flushHeaders();
    const gate = watch ? [streams.gate(route.resource, reply.headers['content-type'])] : [];
    await pipeline([reply, ...(unzip ? [createGunzip()] : []), ...gate, response]);
  } catch (error) {
    failGateway(response, error);
  }
}
