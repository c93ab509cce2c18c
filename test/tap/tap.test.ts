import {once} from 'node:events';
import {existsSync, readFileSync} from 'node:fs';
import {request} from 'node:https';
import {text} from 'node:stream/consumers';
import {afterEach, beforeEach, expect, test, vi} from 'vitest';
import type {Write} from '../../src/model/write.js';
import type {Cluster} from '../../src/kube/cluster.js';
import {connect} from '../../src/kube/connect.js';
import {followAudit} from '../../src/sources/audit/follow-audit.js';
import {startController} from '../../src/controller/controller.js';
import {startTap, type Tap} from '../../src/tap/tap.js';
import {kubectl, spawnKubectl, until, useControlPlane} from '../support/control-plane.js';

const plane = useControlPlane({controllers: '*,-deployment,-replicaset'});

let tap: Tap;
let client: Cluster;
let audit: {close(): Promise<void>};
let tapped: Write[];
let audited: Write[];
let namespace: string;
let maps: string;

beforeEach(async () => {
  [tapped, audited] = [[], []];
  namespace = await plane.namespace();
  maps = `/api/v1/namespaces/${namespace}/configmaps`;
  audit = await followAudit(plane.sandbox.auditLog, {onWrite: (write) => audited.push(write)});
  tap = await startTap(plane.cluster, {onWrite: (write) => tapped.push(write)});
  client = await connect({kubeconfig: tap.kubeconfig, name: 'client'});
});

afterEach(async () => {
  client.close();
  await tap.close();
  await audit.close();
});

function viaTap(line: string, input?: unknown) {
  return kubectl(['-n', namespace, ...line.split(' ')], {
    env: {KUBECONFIG: tap.kubeconfig},
    input: JSON.stringify(input),
  });
}

const configMap = (metadata: object, data = {a: '1'}) => ({apiVersion: 'v1', kind: 'ConfigMap', metadata, data});

/** Both sources must have the same writes by these clients, and say the same of each. */
async function expectAuditAgrees(isTapped: (write: Write) => boolean) {
  await until(() => tapped.every(({id}) => audited.some((write) => write.id === id)));
  const byId = (writes: Write[]) =>
    Object.fromEntries(
      writes.map(({id, agent, verb, resource, namespace, name, subresource, code, rejection, sentVersion}) => [
        id,
        {
          agent,
          verb,
          resource,
          namespace,
          subresource,
          code,
          rejection,
          ...(verb !== 'create' && {name}),
          ...(verb === 'update' && {sentVersion}),
        },
      ]),
    );
  expect(byId(tapped)).toEqual(byId(audited.filter(isTapped)));
}

test('every kind of 409 that kubectl meets is classed as in the audit log', async () => {
  const create = await viaTap('create -f - -o json', configMap({name: 'web', finalizers: ['example.com/hold']}));
  const first = JSON.parse(create.stdout);
  await viaTap('create configmap web');
  await viaTap('replace -f -', {...first, data: {a: '2'}});
  const stale = await viaTap('replace -f -', {...first, data: {a: '3'}});
  await viaTap('apply --server-side -f -', configMap({name: 'web'}, {a: '4'}));
  await viaTap(
    'replace -f -',
    configMap({name: 'web', uid: 'another', resourceVersion: first.metadata.resourceVersion}),
  );
  await viaTap(`delete --raw ${maps}/web -f -`, {preconditions: {uid: 'another'}});
  await viaTap('delete configmap web --wait=false');
  await viaTap('create configmap web');

  expect(stale.stderr).toContain('the object has been modified');
  expect(tapped.map(({verb, name, code, rejection}) => [verb, name, code, rejection?.case])).toEqual([
    ['create', 'web', 201, undefined],
    ['create', 'web', 409, 'exists'],
    ['update', 'web', 200, undefined],
    ['update', 'web', 409, 'stale-version'],
    ['patch', 'web', 409, 'apply'],
    ['update', 'web', 409, 'precondition'],
    ['delete', 'web', 409, 'precondition'],
    ['delete', 'web', 200, undefined],
    ['create', 'web', 409, 'being-deleted'],
  ]);
  expect(tapped.filter((write) => write.rejection?.contended)).toEqual([]);
  await expectAuditAgrees((write) => write.namespace === namespace && write.agent!.startsWith('kubectl/'));
});

test('kube-controller-manager works through the tap, and its protobuf writes match the audit log', async () => {
  const flags = '--controllers=deployment,replicaset --leader-elect=false --secure-port=0 --kube-api-qps=200';
  const controller = await startController(
    [plane.sandbox.binaries.controllerManager!, '--kubeconfig={kubeconfig}', ...flags.split(' ')],
    tap,
    {onEvent: () => {}, signal: new AbortController().signal},
  );
  const path = `/apis/apps/v1/namespaces/${namespace}/deployments/web`;
  try {
    await until(() => ['deployments.apps', 'replicasets.apps', 'pods'].every((name) => tap.watched().has(name)));
    await plane.kubectl(['-n', namespace, 'create', 'deployment', 'web', '--image=web']);
    await until(async () => {
      for (let step = 0; step < 30; step++) {
        await plane.cluster.request('PATCH', path, {body: {spec: {replicas: 1 + (step % 3)}}});
      }
      return tapped.some(({rejection}) => rejection?.case === 'stale-version');
    });
    await until(async () => {
      const {metadata, status} = await plane.cluster.request<any>('GET', path);
      return status.observedGeneration === metadata.generation && status.readyReplicas === 3 && status.replicas === 3;
    });
  } finally {
    await controller.stop();
  }
  await until(() => tap.watched().size === 0);
  await tap.close();

  await expectAuditAgrees(
    ({user, agent}) => user !== 'system:kube-controller-manager' && agent!.startsWith('kube-controller-manager/'),
  );
  const [replicaSet] = (await plane.cluster.request<any>('GET', `/apis/apps/v1/namespaces/${namespace}/replicasets`))
    .items;
  for (const {metadata} of (await plane.cluster.request<any>('GET', `/api/v1/namespaces/${namespace}/pods`)).items) {
    expect(tapped.find(({verb, name}) => verb === 'create' && name === metadata.name)).toMatchObject({
      resource: 'pods',
      generateName: `${replicaSet.metadata.name}-`,
      owners: [replicaSet.metadata.uid],
      storedVersion: expect.stringMatching(/^\d+$/),
      agent: expect.stringContaining('replicaset-controller'),
    });
  }
});

test('a write is a no-op only when it is known to have changed nothing', async () => {
  const path = `${maps}/web`;
  const apply = {
    body: Buffer.from('apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\n'),
    contentType: 'application/apply-patch+yaml',
  };
  const created = await client.request('POST', maps, {
    body: configMap({name: 'web', finalizers: ['example.com/hold']}),
  });
  await client.request('PUT', path, {body: created});
  await client.request('PUT', path, {body: {...created, data: {a: '2'}}});
  await client.request('PATCH', path, {body: {data: {a: '2'}}});
  await client.request('PATCH', path, {body: {data: {a: '3'}}});
  await client.request('PATCH', path, apply);
  await client.request('PATCH', path, apply);
  await client.request('DELETE', path);
  await client.request('PATCH', path, {body: {metadata: {finalizers: null}}});

  const [create, same, changed, samePatch, changedPatch, , sameApply, remove, release] = tapped.map(({noop}) => noop);
  expect([same, samePatch, sameApply, changed]).toEqual([true, true, true, false]);
  expect([create, changedPatch, remove, release]).toEqual([undefined, undefined, undefined, undefined]);
});

test('a generated name is read from a gzipped reply', async () => {
  const owner = {apiVersion: 'v1', kind: 'ConfigMap', name: 'owner', uid: 'owner-uid'};
  const body = configMap({generateName: 'big-', ownerReferences: [owner]}, {a: 'x'.repeat(200_000)});
  const sent = await client.open('POST', maps, {'content-type': 'application/json', 'accept-encoding': 'gzip'});
  const [reply] = await once(sent.end(JSON.stringify(body)), 'response');
  await text(reply);

  expect(reply.headers['content-encoding']).toBe('gzip');
  expect(tapped).toMatchObject([
    {
      id: reply.headers['audit-id'],
      name: expect.stringMatching(/^big-\w{5}$/),
      generateName: 'big-',
      owners: ['owner-uid'],
    },
  ]);
});

test('dry runs and reviews pass through and are not writes', async () => {
  await plane.cluster.request('POST', maps, {body: configMap({name: 'kept'})});
  const listener = vi.fn();
  tap.listen(listener);
  for (const line of [
    'create configmap web --dry-run=server',
    'delete configmap kept --dry-run=server',
    'auth can-i get pods',
  ]) {
    expect(await viaTap(line)).toMatchObject({code: 0});
  }
  expect(tapped).toEqual([]);
  expect(listener).toHaveBeenCalled();
});

test("a Secret's value stays out of a rejection that quotes it", async () => {
  const secrets = `/api/v1/namespaces/${namespace}/secrets`;
  await client.request('POST', secrets, {body: {metadata: {name: 'key'}}});
  const patch = client.request('PATCH', `${secrets}/key`, {body: {stringData: {password: 'hunter2'}, type: 7}});
  await expect(patch).rejects.toThrow('hunter2');

  await expectAuditAgrees(({agent, resource}) => resource === 'secrets' && agent!.startsWith('client/'));
  expect(tapped.at(-1)?.code).toBe(422);
  expect(JSON.stringify([tapped, audited])).not.toContain('hunter2');
});

test('a watch is live, and is listed only while its client is there', async () => {
  const watch = spawnKubectl(['-n', namespace, 'get', 'configmaps', '--watch'], {env: {KUBECONFIG: tap.kubeconfig}});
  await until(() => tap.watched().has('configmaps'));
  await plane.cluster.request('POST', maps, {body: configMap({name: 'fresh'})});
  await watch.waitFor(/fresh/);
  watch.signal('SIGKILL');
  await until(() => tap.watched().size === 0);
});

test('a WebSocket watch passes through, and so does a refused upgrade', async () => {
  const headers = {
    connection: 'Upgrade',
    upgrade: 'websocket',
    origin: 'https://127.0.0.1',
    'sec-websocket-version': '13',
    'sec-websocket-key': Buffer.alloc(16).toString('base64'),
  };
  const [, socket, head] = await once(
    (await client.open('GET', `${maps}?watch=true&resourceVersion=0`, headers)).end(),
    'upgrade',
  );
  let frames = String(head);
  socket.on('data', (chunk: Buffer) => (frames += chunk.toString()));
  await plane.cluster.request('POST', maps, {body: configMap({name: 'fresh'})});
  await until(() => /"fresh"|"ERROR"/.test(frames));
  expect(frames).toContain('"fresh"');
  socket.destroy();
  await until(() => tap.watched().size === 0);

  const exec = await client.open(
    'POST',
    `/api/v1/namespaces/${namespace}/pods/none/exec?command=true&stdout=true`,
    headers,
  );
  const [reply] = await once(exec.end(), 'response');
  expect(JSON.parse(await text(reply))).toMatchObject({code: 404, message: 'pods "none" not found'});
});

test("the controller's own impersonation holds, group by group", async () => {
  const {stdout} = await viaTap('auth whoami --as=someone --as-group=one --as-group=two -o json');
  expect(JSON.parse(stdout).status.userInfo).toMatchObject({
    username: 'someone',
    groups: ['one', 'two', 'system:authenticated'],
  });
});

test.each([{}, {authorization: 'Bearer wrong'}, {connection: 'Upgrade', upgrade: 'websocket'}])(
  'a request without the token gets 401: %j',
  async (headers) => {
    const {cluster} = JSON.parse(readFileSync(tap.kubeconfig, 'utf8')).clusters[0];
    const ca = Buffer.from(cluster['certificate-authority-data'], 'base64');
    const listener = vi.fn();
    tap.listen(listener);
    const [reply] = await once(request(cluster.server + maps, {ca, headers, agent: false}).end(), 'response');
    expect(reply.resume().statusCode).toBe(401);
    expect(listener).not.toHaveBeenCalled();
  },
);

test('closing removes the kubeconfig', async () => {
  expect(existsSync(tap.kubeconfig)).toBe(true);
  await tap.close();
  expect(existsSync(tap.kubeconfig)).toBe(false);
});
