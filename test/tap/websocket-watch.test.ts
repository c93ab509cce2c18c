import {once} from 'node:events';
import {readFileSync} from 'node:fs';
import {createServer} from 'node:http';
import type {AddressInfo} from 'node:net';
import {createInterface} from 'node:readline';
import {text} from 'node:stream/consumers';
import {afterEach, beforeEach, describe, expect, onTestFinished, test} from 'vitest';
import {WebSocket, WebSocketServer, type ClientOptions} from 'ws';
import {widgetType} from '../../src/demo/resources.js';
import {pathOf} from '../../src/kube/cluster.js';
import type {StreamEffect} from '../../src/tap/faults.js';
import {eventOfProtobuf} from '../../src/tap/protobuf.js';
import {startTap, type Tap} from '../../src/tap/tap.js';
import {connected, folderWith} from '../kube/fake-server.js';
import {until, useControlPlane} from '../support/control-plane.js';
import {installWidgets} from '../support/controllers.js';

// The watch cache streams lists only with a newer etcd than conda-forge has, so Secrets go without one.
const plane = useControlPlane({
  controllers: 'none',
  apiServerFlags: {'feature-gates': 'WatchList=true', 'watch-cache-sizes': 'secrets#0'},
});

const PROTOBUF = 'application/vnd.kubernetes.protobuf';
const FOREVER_MS = 600_000;

let tap: Tap;
let effects: StreamEffect[];
let namespace: string;
let maps: string;

beforeEach(async () => {
  effects = [];
  namespace = await plane.namespace();
  maps = `/api/v1/namespaces/${namespace}/configmaps`;
  tap = await startTap(plane.cluster, {onWrite: () => {}});
  tap.faults.onStreamEffect((effect) => effects.push(effect));
});

afterEach(() => tap.close());

const write = async (method: string, path: string, body: unknown) =>
  (await plane.cluster.request(method, path, {body})).metadata.resourceVersion;

function dial(path: string, options: ClientOptions = {}, through = tap) {
  const {clusters, users} = JSON.parse(readFileSync(through.kubeconfig, 'utf8'));
  const {server, 'certificate-authority-data': ca} = clusters[0].cluster;
  const socket = new WebSocket(server + path, {
    ca: Buffer.from(ca, 'base64'),
    origin: server,
    ...options,
    headers: {authorization: `Bearer ${users[0].user.token}`, ...options.headers},
  });
  const messages: Array<{data: Buffer; binary: boolean}> = [];
  socket.on('message', (data: Buffer, binary) => messages.push({data, binary})).on('error', () => {});
  const closed = new Promise((resolve) => socket.on('close', (code, reason) => resolve([code, String(reason)])));
  const events = () =>
    messages.map(({data, binary}) => {
      if (binary) return `${eventOfProtobuf(data).type} ${eventOfProtobuf(data).version}`;
      const {type, object} = JSON.parse(String(data));
      return `${type} ${object.code ?? object.metadata.resourceVersion}`;
    });
  return {socket, messages, events, closed};
}

async function watch(path: string, accept = 'application/json') {
  const client = dial(path, {headers: {accept}});
  await once(client.socket, 'open');
  return client;
}

describe.each(['application/json', PROTOBUF])('a WebSocket watch in %s', (accept) => {
  test('ends with a 410 in its own encoding when it expires, and so does one that resumes from there', async () => {
    const version = await write('POST', maps, {metadata: {name: 'web'}});
    const path = `${maps}?watch=true&resourceVersion=${version}`;
    const lift = tap.faults.delay('configmaps', FOREVER_MS);
    const first = await watch(path, accept);
    await write('PATCH', `${maps}/web`, {data: {a: '1'}});
    await until(() => effects.length === 1);
    const {watches} = tap.faults.expire('configmaps');
    lift();
    for (const {closed, events, messages} of [first, await watch(path, accept)]) {
      expect(await closed).toEqual([1000, '']);
      expect(events()).toEqual([expect.stringMatching(/^ERROR/)]);
      expect(messages[0]?.binary).toBe(accept === PROTOBUF);
    }
    expect(watches).toMatchObject({ended: 1, reopened: 0});
    await until(() => tap.watched().size === 0);
  });

  test('is late under a delay, and misses all but the last change under a hold', async () => {
    const {events, messages} = await watch(`${maps}?watch=true&resourceVersion=0`, accept);
    expect([...tap.watched()]).toEqual(['configmaps']);
    const lift = tap.faults.delay('configmaps', FOREVER_MS);
    const added = await write('POST', maps, {metadata: {name: 'web'}});
    await until(() => effects.length === 1);
    expect(events()).toEqual([]);
    lift();
    await until(() => events().length === 1);

    // A delay tells of each event as it arrives, which a hold doesn't.
    const endDelay = tap.faults.delay('configmaps', FOREVER_MS);
    await write('PATCH', `${maps}/web`, {data: {a: '1'}});
    const last = await write('PATCH', `${maps}/web`, {data: {a: 'x'.repeat(200_000)}});
    await until(() => effects.length === 3);
    const release = tap.faults.hold('configmaps');
    endDelay();
    release();
    await until(() => events().length === 2);

    expect(events()).toEqual([`ADDED ${added}`, `MODIFIED ${last}`]);
    expect(messages.map(({binary}) => binary)).toEqual(Array(2).fill(accept === PROTOBUF));
    const web = {resource: 'configmaps', namespace, name: 'web', owners: []};
    expect(effects).toEqual(['delayed', 'delayed', 'delayed', 'hidden'].map((effect) => ({effect, ...web})));
  });
});

test('the server answers a ping and a close at once, though events are waiting', async () => {
  const {socket, events, closed} = await watch(`${maps}?watch=true&resourceVersion=0`);
  tap.faults.delay('configmaps', FOREVER_MS);
  await write('POST', maps, {metadata: {name: 'web'}});
  await until(() => effects.length === 1);
  socket.ping('are you there');
  expect(String(await once(socket, 'pong'))).toBe('are you there');
  socket.close(4000);
  // The server has its own code, where most libraries echo the client's.
  expect(await closed).toEqual([1000, '']);
  expect(events()).toEqual([]);
  await until(() => tap.watched().size === 0);
});

test("the server's close comes after the events that were late", async () => {
  tap.faults.delay('configmaps', 1500);
  const added = await write('POST', maps, {metadata: {name: 'web'}});
  const {events, closed} = await watch(`${maps}?watch=true&resourceVersion=0&timeoutSeconds=1`);
  expect(await closed).toEqual([1000, '']);
  expect(events()).toEqual([`ADDED ${added}`]);
});

test('a version that is too old gets a 410 event and a normal close', async () => {
  // A new kind's cache knows nothing from before it was made. The watch waits until that cache is ready.
  await installWidgets(plane.cluster);
  const widgets = pathOf(widgetType);
  const ready = await plane.kubectl(['get', '--raw', `${widgets}?watch=true&resourceVersion=0&timeoutSeconds=1`]);
  expect(ready.code).toBe(0);
  const {events, closed} = await watch(`${widgets}?watch=true&resourceVersion=1&timeoutSeconds=10`);
  expect(await closed).toEqual([1000, '']);
  expect(events()).toEqual(['ERROR 410']);
});

test("a forbidden watch gets the server's 403 and its Status", async () => {
  const {socket} = dial(`${maps}?watch=true`, {headers: {'impersonate-user': 'nobody'}});
  const [, reply] = await once(socket, 'unexpected-response');
  expect(reply.statusCode).toBe(403);
  expect(JSON.parse(await text(reply))).toMatchObject({reason: 'Forbidden', code: 403});
  await until(() => tap.watched().size === 0);
});

describe('a streaming list', () => {
  const query = 'watch=true&sendInitialEvents=true&allowWatchBookmarks=true&resourceVersionMatch=NotOlderThan';

  async function overHttp(path: string) {
    const request = await (await connected({kubeconfig: tap.kubeconfig})).open('GET', path, {});
    const [input] = await once(request.on('error', () => {}).end(), 'response');
    const types: string[] = [];
    createInterface({input})
      .on('error', () => {})
      .on('line', (line) => types.push(JSON.parse(line).type));
    return () => types;
  }

  const overWebSocket = (accept: string) => async (path: string) => {
    const {events} = await watch(path, accept);
    return () => events().map((event) => event.split(' ')[0]);
  };

  test.each([
    ['HTTP', overHttp],
    ['WebSocket', overWebSocket('application/json')],
    ['WebSocket in protobuf', overWebSocket(PROTOBUF)],
  ])('over %s comes whole under a fault, which applies from its bookmark on', async (_, open) => {
    const secrets = `/api/v1/namespaces/${namespace}/secrets`;
    for (const name of ['a', 'b']) await write('POST', secrets, {metadata: {name}});
    const activity: string[] = [];
    tap.listen((route, exchange) => {
      activity.push(route!.verb);
      exchange.once('close', () => activity.push(`end of ${route!.verb}`));
    });
    const lift = tap.faults.delay('secrets', FOREVER_MS);
    const types = await open(`${secrets}?${query}`);
    await until(() => types().includes('BOOKMARK'));
    expect(activity).toEqual(['other', 'watch', 'end of other']);
    expect([effects, [...tap.watched()]]).toEqual([[], ['secrets']]);

    await write('POST', secrets, {metadata: {name: 'c'}});
    await until(() => effects.length === 1);
    expect(types()).toEqual(['ADDED', 'ADDED', 'BOOKMARK']);
    lift();
    await until(() => types().filter((type) => type === 'ADDED').length === 3);
  });
});

describe('with a server that does what the real one rarely does', () => {
  async function behindTap(path: string) {
    const http = createServer().listen(0, '127.0.0.1');
    const sockets = new WebSocketServer({server: http, perMessageDeflate: true});
    await once(http, 'listening');
    const server = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
    const kubeconfig = folderWith({empty: ''})('empty');
    const identity = await connected({kubeconfig, server, as: 'operator'});
    const own = await startTap(plane.cluster, {onWrite: () => {}, identity});
    onTestFinished(async () => {
      await own.close();
      http.close();
    });
    const client = dial(path, {}, own);
    const [[peer, request]] = await Promise.all([once(sockets, 'connection'), once(client.socket, 'open')]);
    expect(request.headers['impersonate-user']).toBe('operator');
    return {...client, peer: peer as WebSocket, faults: own.faults};
  }

  test('its ping, its fragments and its close code all arrive, uncompressed', async () => {
    const {socket, peer, messages, closed} = await behindTap('/api/v1/pods?watch=true');
    expect(socket.extensions).toBe('');
    peer.ping('hello');
    expect(String(await once(peer, 'pong'))).toBe('hello');
    peer.send('{"type":', {fin: false});
    peer.send('"BOOKMARK"}');
    peer.close(1001, 'going away');
    expect(await closed).toEqual([1001, 'going away']);
    expect(messages.map(({data}) => String(data))).toEqual(['{"type":"BOOKMARK"}']);
  });

  test('a broken connection is not passed off as a normal close', async () => {
    const {peer, closed} = await behindTap('/api/v1/pods?watch=true');
    peer.terminate();
    expect(await closed).toEqual([1006, '']);
  });

  test('a client that drops during a hold ends the watch at the server', async () => {
    const {socket, peer, faults} = await behindTap('/api/v1/pods?watch=true');
    faults.hold('pods');
    socket.terminate();
    expect((await once(peer, 'close'))[0]).toBe(1006);
  });

  test('an exec is left alone, whatever fault is on Pods', async () => {
    const {socket, peer, faults} = await behindTap('/api/v1/namespaces/a/pods/b/exec?command=cat&watch=true');
    faults.hold('pods');
    expect(socket.extensions).toBe('permessage-deflate');
    peer.on('message', (data) => peer.send(data));
    socket.send(Buffer.of(0, 1, 2));
    expect(await once(socket, 'message')).toEqual([Buffer.of(0, 1, 2), true]);
  });
});
