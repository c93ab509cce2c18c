import {once} from 'node:events';
import {readFileSync} from 'node:fs';
import {createInterface} from 'node:readline';
import {afterEach, beforeEach, expect, test} from 'vitest';
import {WebSocket} from 'ws';
import {configMapType} from '../../src/demo/resources.js';
import type {Write} from '../../src/model/write.js';
import type {Cluster} from '../../src/kube/cluster.js';
import {connect} from '../../src/kube/connect.js';
import {Attribution} from '../../src/run/stress/copies/attribution.js';
import {Refusals} from '../../src/run/stress/trials/refusals.js';
import {AllowedReferences} from '../../src/run/stress/reach/allowed-references.js';
import {startTap, type Tap} from '../../src/tap/tap.js';
import {kubectl, until, useControlPlane} from '../support/control-plane.js';

const plane = useControlPlane({controllers: 'none'});
const OURS = 'copy-bcdfg001';
const PROTOBUF = 'application/vnd.kubernetes.protobuf';

let tap: Tap;
let client: Cluster;
let refusals: Refusals;
let tapped: Write[];
let namespace: string;
let maps: string;
let secrets: string;

const create = (path: string, name: string, rest = {}, through = plane.cluster) =>
  through.request('POST', path, {body: {metadata: {name}, ...rest}});
const viaTap = (line: string) => kubectl(['-n', namespace, ...line.split(' ')], {env: {KUBECONFIG: tap.kubeconfig}});
const codeOf = (method: string, path: string, options = {}) =>
  client.request(method, path, options).then(
    () => 'ok',
    (error) => error.code,
  );

beforeEach(async () => {
  namespace = await plane.namespace();
  [maps, secrets] = ['configmaps', 'secrets'].map((plural) => `/api/v1/namespaces/${namespace}/${plural}`) as [
    string,
    string,
  ];
  for (const path of [maps, secrets]) for (const name of ['a-users', OURS]) await create(path, name);
  tapped = [];
  refusals = new Refusals(
    'bcdfg',
    new Attribution('bcdfg'),
    [configMapType],
    new AllowedReferences(['cm/settings'], {resolve: () => configMapType}),
  );
  tap = await startTap(plane.cluster, {onWrite: (write) => tapped.push(write), confinement: refusals});
  client = await connect({kubeconfig: tap.kubeconfig, name: 'client'});
});

afterEach(async () => {
  client.close();
  await tap.close();
});

test("hides the user's objects of the target's kind from every kind of read, and no other kind", async () => {
  for (const flags of ['-oname', '--no-headers', '--no-headers --chunk-size=1'])
    expect((await viaTap(`get cm ${flags}`)).stdout.trim().split('\n')).toEqual([expect.stringContaining(OURS)]);
  const accept = `${PROTOBUF};as=PartialObjectMetadataList;g=meta.k8s.io;v=v1`;
  expect(await client.request('GET', maps, {accept})).toMatchObject({
    kind: 'PartialObjectMetadataList',
    items: [{metadata: {name: OURS}}],
  });
  expect([await codeOf('GET', `${maps}/a-users`), await codeOf('GET', `${maps}/${OURS}`)]).toEqual([404, 'ok']);
  expect((await viaTap('get secrets -oname')).stdout).toContain('a-users');
});

test('hides them from a watch over HTTP and over WebSocket, and shows what the controller creates', async () => {
  const seen: Record<string, string[]> = {http: [], socket: []};
  const note = (list: string[], text: string) => list.push(JSON.parse(text).object.metadata.name as string);
  const request = await client.open('GET', `${maps}?watch=true`, {accept: PROTOBUF});
  const [reply] = await once(request.on('error', () => {}).end(), 'response');
  createInterface({input: reply})
    .on('line', (line) => note(seen.http!, line))
    .on('error', () => {});
  const {clusters, users} = JSON.parse(readFileSync(tap.kubeconfig, 'utf8'));
  const {server, 'certificate-authority-data': ca} = clusters[0].cluster;
  const headers = {authorization: `Bearer ${users[0].user.token}`};
  const socket = new WebSocket(`${server}${maps}?watch=true`, {ca: Buffer.from(ca, 'base64'), origin: server, headers});
  await once(
    socket.on('message', (data: Buffer) => note(seen.socket!, data.toString())),
    'open',
  );

  await create(maps, 'made-by-the-user-meanwhile', {data: {large: 'x'.repeat(200_000)}});
  await create(maps, 'made-by-the-controller', {data: {large: 'x'.repeat(200_000)}}, client);
  await until(() => Object.values(seen).every((names) => names.includes('made-by-the-controller')));
  expect(seen).toEqual({http: [OURS, 'made-by-the-controller'], socket: [OURS, 'made-by-the-controller']});
  socket.terminate();
});

test("refuses every write to the user's objects, lists them, and logs none", async () => {
  const path = `${secrets}/a-users`;
  const before = await plane.cluster.request('GET', path);
  const owned = {metadata: {name: 'child', ownerReferences: [{...before.metadata, apiVersion: 'v1', kind: 'Secret'}]}};
  const applied = {
    body: {apiVersion: 'v1', kind: 'Secret', metadata: {name: 'a-users'}},
    contentType: 'application/apply-patch+yaml',
  };
  expect([
    await codeOf('PATCH', path, {body: {metadata: {labels: {by: OURS}}}}),
    await codeOf('PATCH', path, applied),
    await codeOf('PUT', path, {body: before}),
    await codeOf('DELETE', path),
    await codeOf('DELETE', path, {query: {dryRun: 'All'}, body: {}}),
    await codeOf('DELETE', secrets),
    await codeOf('DELETE', `/api/v1/namespaces/${namespace}`),
    await codeOf('POST', secrets, {body: owned}),
    await codeOf('POST', secrets, {body: {metadata: {name: 'a-users'}}}),
  ]).toEqual([403, 403, 403, 403, 403, 403, 403, 403, 409]);
  expect(await plane.cluster.request('GET', path)).toEqual(before);
  expect(tapped).toEqual([]);
  expect(refusals.limits().map(({message}) => message)).toEqual([
    expect.stringContaining(
      `Secret a-users in ${namespace} (patch, update, delete, create), secrets in ${namespace} (deletecollection), Namespace ${namespace} (delete) and Secret child`,
    ),
    // The first patch names a trial.
    expect.stringContaining('kept from Secret a-users'),
  ]);
});

test("refuses an exec in the user's Pod, and its eviction", async () => {
  await create(`/api/v1/namespaces/${namespace}/serviceaccounts`, 'default');
  const pods = `/api/v1/namespaces/${namespace}/pods`;
  await create(pods, 'db', {spec: {containers: [{name: 'c', image: 'x'}]}});
  expect((await viaTap('exec db -- true')).code).toBe(1);
  expect(await codeOf('POST', `${pods}/db/eviction`, {body: {metadata: {name: 'db'}}})).toBe(403);
  expect(refusals.limits()[0]?.message).toContain(`Pod db in ${namespace} (exec, create/eviction)`);
});

test("lets through what is the run's, what the controller has made under any name, and Events", async () => {
  expect((await viaTap('create secret generic fixed-name')).code).toBe(0);
  const {metadata} = await client.request('POST', secrets, {body: {metadata: {generateName: 'any-'}}});
  const owner = {apiVersion: 'v1', kind: 'Secret', name: metadata.name, uid: metadata.uid};
  const events = `/api/v1/namespaces/${namespace}/events`;
  await create(events, 'old', {involvedObject: {namespace}});
  const body = {metadata: {labels: {a: 'b'}}};
  const paths = [`${secrets}/${OURS}`, `${secrets}/fixed-name`, `${secrets}/${metadata.name}`, `${events}/old`];
  for (const path of paths) expect(await codeOf('PATCH', path, {body}), path).toBe('ok');
  expect(await codeOf('POST', secrets, {body: {metadata: {name: 'grandchild', ownerReferences: [owner]}}})).toBe('ok');
  expect(await codeOf('DELETE', secrets, {query: {labelSelector: 'a=b'}})).toBe('ok');
  expect(await codeOf('DELETE', `${secrets}/absent`)).toBe(404);
  expect(refusals.limits().map(({message}) => message)).toEqual([
    expect.stringMatching(/^On starting, the controller created Secret fixed-name .* and Secret any-/),
  ]);
});

test('shows an allowed reference, and still refuses to change it', async () => {
  await create(maps, 'settings');
  expect((await viaTap('get cm -oname')).stdout).toContain('settings');
  const path = `${maps}/settings`;
  expect([await codeOf('GET', path), await codeOf('DELETE', path)]).toEqual(['ok', 403]);
});

test("refuses a new policy in the user's namespace that nothing ties to the run", async () => {
  const policies = `/apis/networking.k8s.io/v1/namespaces/${namespace}/networkpolicies`;
  const named = (name: string) => ({body: {metadata: {name}, spec: {podSelector: {}}}});
  expect([await codeOf('POST', policies, named('deny-all')), await codeOf('POST', policies, named(OURS))]).toEqual([
    403,
    'ok',
  ]);
});

test('lets the controller take a Lease that was there, but not label or delete one', async () => {
  const leases = `/apis/coordination.k8s.io/v1/namespaces/${namespace}/leases`;
  const lease = await create(leases, 'leader', {
    spec: {holderIdentity: 'old', renewTime: '2020-01-01T00:00:00.000000Z'},
  });
  const labelled = {...lease, metadata: {...lease.metadata, labels: {a: 'b'}}};
  expect([
    await codeOf('PUT', `${leases}/leader`, {body: labelled}),
    await codeOf('DELETE', `${leases}/leader`),
    await codeOf('PUT', `${leases}/leader`, {body: {...lease, spec: {holderIdentity: 'new'}}}),
    await codeOf('PATCH', `${leases}/leader`, {body: {spec: {holderIdentity: null}}}),
  ]).toEqual([403, 403, 'ok', 'ok']);
});
