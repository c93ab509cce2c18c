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
type Interceptor = (url: URL, response: ServerResponse) => unknown;

/** A load balancer in front of the real server. It forwards only reads. */
export async function loadBalancerFor(cluster: Cluster, {onTestFinished}: TestContext) {
  const balancer = {
    flags: [] as string[],
    intercept: (() => {}) as Interceptor,
    hangUp: () => server.closeAllConnections(),
  };
  const {cert, key} = await loopbackCertificate();
  const server = createServer({cert, key}, ({url: path, headers}, response) => {
    const url = new URL(path!, cluster.server);
    void Promise.resolve(balancer.intercept(url, response)).then(async () => {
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
    balancer.hangUp();
  });
  const {port} = server.address() as AddressInfo;
  balancer.flags = ['--server', `https://127.0.0.1:${port}`, '--insecure-skip-tls-verify'];
  return balancer;
}
