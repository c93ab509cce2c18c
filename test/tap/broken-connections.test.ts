import {once} from 'node:events';
import {createServer, request, type IncomingMessage, type ServerResponse} from 'node:http';
import type {AddressInfo} from 'node:net';
import {text} from 'node:stream/consumers';
import {createGzip} from 'node:zlib';
import {expect, onTestFinished, test} from 'vitest';
import type {Write} from '../../src/model/write.js';
import type {Cluster} from '../../src/kube/cluster.js';
import {connect} from '../../src/kube/connect.js';
import {startTap} from '../../src/tap/tap.js';
import {until} from '../support/control-plane.js';

const PODS = '/api/v1/namespaces/shop/pods';

/** A real API server can't be made to stall or break at a chosen byte. */
async function send(method: string, path: string) {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const {port} = server.address() as AddressInfo;
  const open: Cluster['open'] = (method, path, headers) =>
    Promise.resolve(request({host: '127.0.0.1', port, method, path, headers}));
  const writes: Write[] = [];
  const tap = await startTap({open, namespace: 'shop'} as Cluster, {onWrite: (write) => writes.push(write)});
  const client = await connect({kubeconfig: tap.kubeconfig});
  onTestFinished(async () => {
    client.close();
    server.close().closeAllConnections();
    await tap.close();
  });
  const sent = (await client.open(method, path, {})).on('error', () => {}).end();
  const [received, upstream] = (await once(server, 'request')) as [IncomingMessage, ServerResponse];
  return {tap, writes, sent, received, upstream};
}

test.each(['GET', 'POST'])('a server that hangs up on a %s gives 502, and no write', async (method) => {
  const {sent, upstream, writes} = await send(method, PODS);
  upstream.destroy();
  const [reply] = await once(sent, 'response');
  expect(JSON.parse(await text(reply))).toMatchObject({kind: 'Status', code: 502});
  expect(writes).toEqual([]);
});

test("a watch's query and headers pass at once, and a break is not shown as a clean end", async () => {
  const path = `${PODS}?watch=true&sendInitialEvents=true`;
  const {sent, received, upstream} = await send('GET', path);
  expect(received.url).toBe(path);
  expect(received.headers.authorization).toBeUndefined();
  upstream.setHeader('warning', ['299 - "a"', '299 - "b"']).flushHeaders();
  const [reply] = await once(sent, 'response');
  expect(reply.headersDistinct.warning).toHaveLength(2);
  upstream.destroy();
  await expect(text(reply)).rejects.toThrow('aborted');
});

test.each(['GET', 'POST'])('a client that gives up on a %s frees the server', async (method) => {
  const {sent, received} = await send(method, PODS);
  sent.destroy();
  await expect.poll(() => received.socket.destroyed, {timeout: 60_000}).toBe(true);
});

test('a write whose client has died is still recorded', async () => {
  const {sent, upstream, writes} = await send('POST', PODS);
  sent.destroy();
  upstream.writeHead(201).end('{"metadata":{"name":"web-1"}}');
  await until(() => writes.length > 0);
  expect(writes).toMatchObject([{name: 'web-1', code: 201}]);
});

test('a gzipped watch is delayed event by event, and so is its end', async () => {
  const {tap, sent, upstream} = await send('GET', `${PODS}?watch=true`);
  const names: string[] = [];
  tap.faults.onStreamEffect(({name}) => names.push(name));
  const lift = tap.faults.delay('pods', 600_000);
  const events = ['a', 'b'].map(
    (name) => `${JSON.stringify({type: 'ADDED', object: {metadata: {name, uid: name}}})}\n`,
  );
  const zip = createGzip();
  zip.pipe(upstream.writeHead(200, {'content-type': 'application/json', 'content-encoding': 'gzip'}));
  zip.end(events.join(''));
  const [reply] = await once(sent, 'response');
  await until(() => names.length === 2);
  expect([reply.readableLength, reply.complete, reply.headers['content-encoding']]).toEqual([0, false, undefined]);
  lift();
  expect(await text(reply)).toBe(events.join(''));
});
