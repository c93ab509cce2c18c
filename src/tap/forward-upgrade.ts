import {STATUS_CODES, type IncomingMessage} from 'node:http';
import {pipeline, type Duplex} from 'node:stream';
import type {Cluster} from '../kube/cluster.js';
import {plainJsonHeaders} from './hide-objects.js';
import type {StreamHandling} from './stream-handling.js';
import {openUpstream, replyHeaders} from './upstream.js';
import {relayWatch} from './websocket-watch.js';

/**
 * Proxies a WebSocket or SPDY connection. Exec, attach and port-forward pass unchanged; a watch is subject to faults.
 */
export async function forwardUpgrade(
  cluster: Cluster,
  {openGate, isVisible, denial}: StreamHandling,
  request: IncomingMessage,
  client: Duplex,
  clientHead: Buffer,
): Promise<void> {
  const isWatch = openGate !== undefined && request.headers.upgrade?.toLowerCase() === 'websocket';
  const denied = await denial?.catch(() => ({code: 502}));
  if (denied) return refuseUpgrade(client, `${denied.code} ${STATUS_CODES[denied.code]}`);
  // The server would answer such a request as an ordinary one, and the reply would pass unfiltered.
  if (isVisible && !isWatch) return refuseUpgrade(client, '400 Bad Request');
  const upgrade = {
    connection: 'Upgrade',
    upgrade: request.headers.upgrade,
    ...(isVisible && plainJsonHeaders(request)),
  };
  const upstream = await openUpstream(cluster, request, upgrade).catch(() => undefined);
  if (!upstream) return refuseUpgrade(client, '502 Bad Gateway');
  // The API server doesn't compress messages, but a proxy in front of it might, and then none could be dropped.
  if (isWatch) upstream.removeHeader('sec-websocket-extensions');

  let answered = false;
  upstream.on('error', () => (answered ? client.destroy() : refuseUpgrade(client, '502 Bad Gateway')));
  upstream.on('upgrade', (reply, server, serverHead) => {
    answered = true;
    client.write(headOf(reply, reply.rawHeaders));
    server.unshift(serverHead);
    client.unshift(clientHead);
    if (isWatch) return relayWatch(client, server, openGate, isVisible);
    relay(client, server);
    relay(server, client);
  });
  upstream.on('response', (reply) => {
    answered = true;
    client.write(headOf(reply, [...replyHeaders(reply), 'Connection', 'close']));
    pipeline(reply, client, () => client.destroy());
  });
  client.on('close', () => upstream.destroy());
  if (client.destroyed) upstream.destroy();
  else upstream.end();
}

function relay(from: Duplex, to: Duplex): void {
  from.on('error', () => to.destroy()).on('close', () => to.end(() => to.destroy()));
  from.pipe(to);
}

export function refuseUpgrade(client: Duplex, status: string): void {
  client.end(`HTTP/1.1 ${status}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`, () => client.destroy());
}

function headOf({statusCode, statusMessage}: IncomingMessage, headers: string[]): string {
  const lines = headers.map((text, index) => (index % 2 === 0 ? `${text}: ` : `${text}\r\n`));
  return `HTTP/1.1 ${statusCode} ${statusMessage}\r\n${lines.join('')}\r\n`;
}
