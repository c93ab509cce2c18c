import {once} from 'node:events';
import type {ServerResponse} from 'node:http';
import {createServer} from 'node:https';
import type {AddressInfo} from 'node:net';
import {onTestFinished} from 'vitest';
import {loopbackCertificate} from '../../../src/kube/certificate.js';
import type {Cluster} from '../../../src/kube/cluster.js';

/** A Node on loopback that serves container logs to the real API server. Each Pod has one container. */
export async function fakeKubelet(cluster: Cluster, node: string) {
  const pods = new Map<string, {current: string[]; previous: string[]; readers: Set<ServerResponse>}>();
  const podOf = (name: string) =>
    pods.get(name) ?? pods.set(name, {current: [], previous: [], readers: new Set()}).get(name)!;
  const {cert, key} = await loopbackCertificate();
  const server = createServer({cert, key}, (request, response) => {
    const {pathname, searchParams: query} = new URL(request.url!, 'https://127.0.0.1');
    const pod = podOf(pathname.split('/')[3]!);
    const since = query.get('sinceTime')?.slice(0, 19) ?? '';
    const lines = (query.has('previous') ? pod.previous : pod.current).filter((line) => line >= since);
    response.flushHeaders();
    response.write(lines.slice(-Number(query.get('tailLines'))).join(''));
    if (query.has('follow')) pod.readers.add(response);
    else response.end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  const status = {
    addresses: [{type: 'InternalIP', address: '127.0.0.1'}],
    daemonEndpoints: {kubeletEndpoint: {Port: (server.address() as AddressInfo).port}},
  };
  await cluster.request('POST', '/api/v1/nodes', {body: {metadata: {name: node}, status}});

  const hangUp = (name: string) => {
    for (const reader of podOf(name).readers) reader.end();
    podOf(name).readers.clear();
  };
  return {
    hangUp,
    /** Every line has the same second, and a node's clock that is far from ours. */
    log(name: string, nanoseconds: number, text: string) {
      const line = `2020-01-01T00:00:00.${String(nanoseconds).padStart(9, '0')}Z ${text}\n`;
      podOf(name).current.push(line);
      for (const reader of podOf(name).readers) reader.write(line);
    },
    restart: (name: string) => void (podOf(name).previous = podOf(name).current.splice(0)),
  };
}
