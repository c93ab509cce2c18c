import type {IncomingMessage, ServerResponse} from 'node:http';
import {pipeline} from 'node:stream/promises';
import {createGunzip} from 'node:zlib';
import type {Cluster} from '../kube/cluster.js';
import {filterEvents, filterList, plainJsonHeaders} from './hide-objects.js';
import type {StreamHandling} from './stream-handling.js';
import {failGateway, sendDenial} from './send-status.js';
import {openUpstream, readAll, replyHeaders, replyTo} from './upstream.js';
import {watchFormat} from './watch-event.js';

/**
 * Streams a watch, or any other request that stores nothing, to the API server and back. Only faults and filters buffer
 * it.
 */
export async function forwardStream(
  cluster: Cluster,
  {openGate, isVisible, denial, list}: StreamHandling,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  try {
    const denied = await denial;
    if (denied) return sendDenial(response, denied);
    if (list) return void response.writeHead(200, {'content-type': 'application/json'}).end(list);
    const chunked = request.headers['transfer-encoding'] === undefined ? {} : {'transfer-encoding': 'chunked'};
    const upstream = await openUpstream(cluster, request, {...chunked, ...(isVisible && plainJsonHeaders(request))});
    const replied = replyTo(upstream);
    const abort = (): void => {
      if (!response.writableFinished) upstream.destroy();
    };
    if (response.destroyed) abort();
    else response.on('close', abort);
    request.pipe(upstream);

    const reply = await replied;
    const watch = openGate !== undefined && reply.statusCode === 200;
    if (isVisible && !watch && reply.statusCode === 200) {
      const body = filterList(await readAll(reply), isVisible);
      return void response.writeHead(200, replyHeaders(reply, ['content-length'])).end(body);
    }
    // A fault may begin at any moment, and it needs event boundaries, which gzip hides.
    const unzip = watch && reply.headers['content-encoding'] === 'gzip';
    const staleHeaders = [...(watch ? ['content-length'] : []), ...(unzip ? ['content-encoding'] : [])];
    response.writeHead(reply.statusCode ?? 502, replyHeaders(reply, staleHeaders));
    // A client's watch call returns on the headers, and the first event may be minutes away.
    response.flushHeaders();
    const gate = watch ? [openGate(watchFormat(reply.headers['content-type']))] : [];
    // After a 410 of the tap's own, the server would go on sending events that nobody reads.
    response.on('close', () => gate[0]?.hasExpired && upstream.destroy());
    const filter = watch && isVisible ? [filterEvents(isVisible)] : [];
    await pipeline([reply, ...(unzip ? [createGunzip()] : []), ...filter, ...gate, response]);
  } catch (error) {
    failGateway(response, error);
  }
}
