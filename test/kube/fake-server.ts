import {once} from 'node:events';
import {mkdirSync, mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {createServer, type IncomingMessage, type ServerResponse} from 'node:http';
import type {AddressInfo} from 'node:net';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import {onTestFinished} from 'vitest';
import {connect, type ConnectOptions} from '../../src/kube/connect.js';

/** Writes files, as JSON unless they are strings, into a folder that lasts for the test. */
export function folderWith(files: Record<string, unknown>) {
  const folder = mkdtempSync(join(tmpdir(), 'kube-test-'));
  onTestFinished(() => rmSync(folder, {recursive: true, force: true}));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), {recursive: true});
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content), {mode: 0o700});
  }
  return (name = '') => join(folder, name);
}

export async function connected(options: ConnectOptions) {
  const cluster = await connect(options);
  onTestFinished(() => cluster.close());
  return cluster;
}

/** For faults that a real API server can't be made to show. */
export async function fakeServer(
  answer: (response: ServerResponse, url: URL, request: IncomingMessage) => unknown,
  options: ConnectOptions = {},
) {
  const requests: URL[] = [];
  const server = createServer((request, response) => {
    const url = new URL(request.url!, 'http://127.0.0.1');
    requests.push(url);
    response.setHeader('content-type', 'application/json');
    answer(response, url, request);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const cluster = await connected({kubeconfig: folderWith({empty: ''})('empty'), server: address, ...options});
  return {cluster, requests};
}
