import type {IncomingMessage, ServerResponse} from 'node:http';
import {pipeline} from 'node:stream/promises';
import type {Cluster} from '../kube/cluster.js';
import {failGateway, openUpstream, replyHeaders, replyTo} from './upstream.js';

/** Passes on a watch, or any other request that stores nothing, byte by byte as it comes. */
export async function forwardStream(
  cluster: Cluster,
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
    response.writeHead(reply.statusCode ?? 502, replyHeaders(reply));
    // A client's watch call returns on the headers, and the first event may be minutes away.
    response.flushHeaders();
    await pipeline(reply, response);
  } catch (error) {
    failGateway(response, error);
  }
}
