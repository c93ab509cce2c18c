import {once} from 'node:events';
import type {ServerResponse} from 'node:http';
import {createServer} from 'node:https';
import type {AddressInfo} from 'node:net';
import {pipeline} from 'node:stream';
import type {TestContext} from 'vitest';
import {loopbackCertificate} from '../../../src/kube/certificate.js';
import type {Cluster} from '../../../src/kube/cluster.js';
import {send} from '../../../src/kube/reply.js';

/** May change the URL, take its time, or answer in the server's place by writing a head. */
export type Meddler = (url: URL, response: ServerResponse) => unknown;

/** Stands before the real server as a load balancer does, and passes on reads. */
export async function frontFor(cluster: Cluster, {onTestFinished}: TestContext) {
  const front = {
    flags: [] as string[],
    meddle: (() => {}) as Meddler,
    hangUp: () => server.closeAllConnections(),
  };
  const {cert, key} = await loopbackCertificate();
  const server = createServer({cert, key}, ({url: path, headers}, response) => {
    const url = new URL(path!, cluster.server);
    void Promise.resolve(front.meddle(url, response)).then(async () => {
      if (response.headersSent || response.destroyed) return;
      const request = await cluster.open('GET', url.pathname + url.search, headers);
      response.on('close', () => request.destroy());
      const reply = await send(request).catch(() => void response.destroy());
      if (!reply) return;
      response.writeHead(reply.statusCode!, reply.headers).flushHeaders();
      pipeline(reply, response, () => {});
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    front.hangUp();
  });
  const {port} = server.address() as AddressInfo;
  front.flags = ['--server', `https://127.0.0.1:${port}`, '--insecure-skip-tls-verify'];
  return front;
}
