import type {IncomingMessage} from 'node:http';
import {pipeline, type Duplex} from 'node:stream';
import type {Cluster} from '../kube/cluster.js';
import {openUpstream, replyHeaders} from './upstream.js';

/** Passes on a WebSocket or SPDY connection: exec, attach, port-forward, and some clients' watches. */
export async function forwardUpgrade(
  cluster: Cluster,
  request: IncomingMessage,
  client: Duplex,
  clientHead: Buffer,
): Promise<void> {
  const upgrade = {connection: 'Upgrade', upgrade: request.headers.upgrade};
  const upstream = await openUpstream(cluster, request, upgrade).catch(() => undefined);
  if (!upstream) return refuseUpgrade(client, '502 Bad Gateway');

  let answered = false;
  upstream.on('error', () => (answered ? client.destroy() : refuseUpgrade(client, '502 Bad Gateway')));
  upstream.on('upgrade', (reply, server, serverHead) => {
    answered = true;
    client.write(headOf(reply, reply.rawHeaders));
    client.write(serverHead);
    server.write(clientHead);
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
