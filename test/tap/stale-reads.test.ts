import {once} from 'node:events';
import {readFileSync} from 'node:fs';
import type {IncomingMessage} from 'node:http';
import {createInterface} from 'node:readline';
import {afterEach, beforeEach, describe, expect, onTestFinished, test} from 'vitest';
import {WebSocket} from 'ws';
import type {Cluster} from '../../src/kube/cluster.js';
import {connect} from '../../src/kube/connect.js';
import {METADATA_ONLY} from '../../src/kube/list.js';
import {startTap, type Tap} from '../../src/tap/tap.js';
import {until, useControlPlane} from '../support/control-plane.js';

const plane = useControlPlane({controllers: 'none'});
const PROTOBUF = 'application/vnd.kubernetes.protobuf,application/json';
const STREAMING = 'sendInitialEvents=true&resourceVersionMatch=NotOlderThan&allowWatchBookmarks=true';

let tap: Tap;
let client: Cluster;
let maps: string;
let served: string[];
let catchUp: () => void;

async function put(name: string, step: number) {
  const body = {metadata: {name, labels: {step: String(step)}}};
  const [method, path] = step === 1 ? ['POST', maps] : ['PATCH', `${maps}/${name}`];
  return (await plane.cluster.request(method, path, {body})).metadata.resourceVersion!;
}

/** `a` is to be shown at its first step and `b` at its second, of three. `other` and `gone` are other trials'. */
beforeEach(async () => {
  served = [];
  maps = `/api/v1/namespaces/${await plane.namespace()}/configmaps`;
  tap = await startTap(plane.cluster, {onWrite: () => {}});
  client = await connect({kubeconfig: tap.kubeconfig});
  const versions = new Map<string, string>();
  await put('gone', 1);
  for (const step of [1, 2, 3])
    for (const name of ['a', 'b', 'other']) versions.set(`${name}${step}`, await put(name, step));
  await plane.cluster.request('DELETE', `${maps}/gone`);
  catchUp = tap.faults.serveOlder(
    ['a1', 'b2'].map((state) => ({
      resource: 'configmaps',
      version: versions.get(state)!,
      has: ({name}) => name === state[0],
      onServed: () => served.push(state),
    })),
  );
});

afterEach(async () => {
  client.close();
  await tap.close();
});

const show = ({metadata}: any) => `${metadata.name}${metadata.labels.step}`;
const showEvent = ({type, object}: any) => (type === 'BOOKMARK' ? type : `${type} ${object.kind} ${show(object)}`);

async function list(query: Record<string, string>, accept?: string) {
  const {metadata, items} = await client.request<any>('GET', maps, {query, accept});
  return {version: metadata.resourceVersion, items: items.map(show).sort()};
}

const WATCHERS = {
  async HTTP(query: string, accept: string) {
    const events: string[] = [];
    const request = await client.open('GET', `${maps}?watch=true&${query}`, {accept});
    onTestFinished(() => void request.destroy());
    const [reply] = (await once(request.end(), 'response')) as [IncomingMessage];
    createInterface(reply)
      .on('line', (line) => events.push(showEvent(JSON.parse(line))))
      .on('error', () => {});
    return events;
  },
  async WebSocket(query: string, accept: string) {
    const events: string[] = [];
    const {clusters, users} = JSON.parse(readFileSync(tap.kubeconfig, 'utf8'));
    const {server, 'certificate-authority-data': ca} = clusters[0].cluster;
    const socket = new WebSocket(`${server}${maps}?watch=true&${query}`, {
      ca: Buffer.from(ca, 'base64'),
      origin: server,
      headers: {authorization: `Bearer ${users[0].user.token}`, accept},
    });
    socket.on('message', (data: Buffer) => events.push(showEvent(JSON.parse(String(data))))).on('error', () => {});
    await once(socket, 'open');
    return events;
  },
};

/** What arrives once the server catches up, to the end of a later change. */
async function rest(events: string[]) {
  catchUp();
  await put('other', 4);
  await until(() => events.includes('MODIFIED ConfigMap other4'));
  return events.filter((event) => event !== 'BOOKMARK');
}

const MISSED = ['a2', 'a3', 'b3', 'other4'].map((state) => `MODIFIED ConfigMap ${state}`);

test.each(['application/json', PROTOBUF, METADATA_ONLY])('only a list of any version is old, in %s', async (accept) => {
  expect((await list({})).items).toEqual(['a3', 'b3', 'other3']);
  expect(show(await client.request('GET', `${maps}/a`))).toBe('a3');
  expect([served, tap.faults.readsAnyVersion('configmaps')]).toEqual([[], false]);

  expect((await list({resourceVersion: '0', limit: '1'}, accept)).items).toEqual(['a1', 'b2', 'other3']);
  expect([served, tap.faults.readsAnyVersion('configmaps')]).toEqual([['a1', 'b2'], true]);
});

test('a selector applies to the old state', async () => {
  expect((await list({resourceVersion: '0', labelSelector: 'step=2'})).items).toEqual(['b2']);
});

describe.each(Object.entries(WATCHERS))('over %s', (_, watch) => {
  test.each(['application/json', PROTOBUF])(
    'the watch after the list gives just what it lacked, in %s',
    async (accept) => {
      const {version} = await list({resourceVersion: '0'}, accept);
      const events = await watch(`resourceVersion=${version}`, accept);
      await list({});
      expect(events).toEqual([]);
      expect(await rest(events)).toEqual(MISSED);
    },
  );

  test.each(['', STREAMING])('a watch that stands for a list begins with the old state: %s', async (options) => {
    const events = await watch(`resourceVersion=0&${options}`, PROTOBUF);
    const listed = ['other3', 'a1', 'b2'].map((state) => `ADDED ConfigMap ${state}`);
    const expected = options ? [...listed, 'BOOKMARK'] : listed;
    await until(() => events.length >= expected.length);
    expect(events).toEqual(expected);
    expect([...tap.watched()]).toEqual(['configmaps']);
    expect(await rest(events)).toEqual([...listed, ...MISSED]);
  });
});

test('a watch that is opened after the catch-up still repeats nothing', async () => {
  const {version} = await list({resourceVersion: '0'});
  catchUp();
  expect(await rest(await WATCHERS.HTTP(`resourceVersion=${version}`, 'application/json'))).toEqual(MISSED);
});
