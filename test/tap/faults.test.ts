import {once} from 'node:events';
import {createInterface} from 'node:readline';
import {buffer} from 'node:stream/consumers';
import {afterEach, beforeEach, expect, onTestFinished, test} from 'vitest';
import {TOOL} from '../../src/model/tool.js';
import type {Write} from '../../src/model/write.js';
import type {Cluster} from '../../src/kube/cluster.js';
import {connect} from '../../src/kube/connect.js';
import {startController} from '../../src/controller/controller.js';
import type {PendingWrite, StreamEffect} from '../../src/tap/faults.js';
import {SERVER_ERROR_CODES, serverError} from '../../src/tap/server-errors.js';
import {startTap, type Tap} from '../../src/tap/tap.js';
import {watchFormat} from '../../src/tap/watch-event.js';
import {until, useControlPlane} from '../support/control-plane.js';

const plane = useControlPlane({controllers: '*,-replicaset'});

let tap: Tap;
let client: Cluster;
let writes: Write[];
let effects: StreamEffect[];
let namespace: string;
let maps: string;
let leases: string;

beforeEach(async () => {
  [writes, effects] = [[], []];
  namespace = await plane.namespace();
  maps = `/api/v1/namespaces/${namespace}/configmaps`;
  leases = `/apis/coordination.k8s.io/v1/namespaces/${namespace}/leases`;
  tap = await startTap(plane.cluster, {onWrite: (write) => writes.push(write)});
  tap.faults.onStreamEffect((effect) => effects.push(effect));
  client = await connect({kubeconfig: tap.kubeconfig, name: 'client'});
});

afterEach(async () => {
  client.close();
  await tap.close();
});

const direct = (method: string, path: string, body?: unknown) => plane.cluster.request<any>(method, path, {body});
const viaTap = (method: string, path: string, body?: unknown) => client.request<any>(method, path, {body});
const map = (name: string, a = '0') => ({metadata: {name}, data: {a}});

async function watchWeb() {
  const request = await client.open('GET', `${maps}?watch=true&resourceVersion=0&fieldSelector=metadata.name=web`, {});
  const [input] = await once(request.on('error', () => {}).end(), 'response');
  const seen: string[] = [];
  createInterface({input})
    .on('error', () => {})
    .on('line', (line) => {
      const {type, object} = JSON.parse(line);
      seen.push(`${type} ${object.data.a}`);
    });
  return seen;
}

test('a delay covers watches old and new, reports each event once, and flushes when lifted', async () => {
  const old = await watchWeb();
  const lift = tap.faults.delay('configmaps', 600_000);
  const fresh = await watchWeb();
  await direct('POST', maps, map('web'));
  for (const a of ['1', '2']) await direct('PATCH', `${maps}/web`, {data: {a}});
  await until(() => effects.length >= 3);
  expect([old, fresh]).toEqual([[], []]);
  lift();
  await until(() => old.length === 3 && fresh.length === 3);
  for (const seen of [old, fresh]) expect(seen).toEqual(['ADDED 0', 'MODIFIED 1', 'MODIFIED 2']);
  expect(effects).toEqual(
    Array(3).fill({effect: 'delayed', resource: 'configmaps', namespace, name: 'web', owners: []}),
  );
});

test('a create that the tool sends first meets a real AlreadyExists, whatever other hooks throw', async () => {
  const steps: unknown[] = [];
  tap.faults.intercept(() => {
    throw new Error('broken hook');
  });
  tap.faults.intercept((write) => ({
    async before() {
      steps.push(write.objectPath, await write.createFirst());
      throw new Error('broken before');
    },
    after(code) {
      steps.push(code, writes.length);
      throw new Error('broken after');
    },
  }));
  tap.faults.intercept(() => ({after: () => 'lose'}));
  await expect(viaTap('POST', maps, map('web'))).rejects.toThrow('already exists');
  expect(steps).toEqual([`${maps}/web`, 201, 409, 1]);
  expect((await direct('GET', `${maps}/web`)).metadata.managedFields).toMatchObject([{manager: TOOL}]);
});

test('a lost reply leaves the write stored and reported', async () => {
  const lift = tap.faults.intercept(() => ({after: () => 'lose'}));
  await expect(viaTap('POST', maps, map('web'))).rejects.toThrow();
  expect(writes).toMatchObject([{name: 'web', code: 201}]);
  lift();
  await expect(viaTap('POST', maps, map('web'))).rejects.toThrow('already exists');
});

test('a hook that never returns does not keep the tap open', async () => {
  let reached = false;
  tap.faults.intercept(() => ({after: () => new Promise(() => (reached = true))}));
  const failed = expect(viaTap('POST', maps, map('web'))).rejects.toThrow();
  await until(() => reached);
  await tap.close();
  await failed;
});

test('hooks see what each write sends, and never a dry run, an Event or a Lease', async () => {
  const offered: PendingWrite[] = [];
  tap.faults.intercept((write) => void offered.push(write));
  const path = `${maps}/web`;
  const {resourceVersion} = (await direct('POST', maps, map('web'))).metadata;
  await viaTap('POST', `${maps}?dryRun=All`, map('dry'));
  await viaTap('DELETE', path, {dryRun: ['All']});
  await viaTap('POST', leases, {metadata: {name: 'lock'}});
  await viaTap('POST', maps.replace('configmaps', 'events'), {metadata: {name: 'a'}, involvedObject: {namespace}});
  expect(offered).toEqual([]);

  const patches = {
    'merge-patch+json': {metadata: {resourceVersion}},
    'strategic-merge-patch+json': {metadata: {resourceVersion}},
    'json-patch+json': [{op: 'test', path: '/metadata/resourceVersion', value: resourceVersion}],
    'apply-patch+yaml': Buffer.from(
      `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\n  resourceVersion: "${resourceVersion}"\n`,
    ),
  };
  for (const [type, body] of Object.entries(patches)) {
    await client.request('PATCH', path, {body, contentType: `application/${type}`});
  }
  await expect(viaTap('DELETE', path, {preconditions: {resourceVersion: '1'}})).rejects.toThrow('precondition');
  const versions = [...Array(4).fill(resourceVersion), '1'];
  expect(offered).toMatchObject(versions.map((sentVersion) => ({sentVersion, objectPath: path})));
  expect(writes.slice(-5).map(({sentVersion}) => sentVersion)).toEqual(versions);

  await viaTap('PATCH', `/api/v1/namespaces/${namespace}/status`, {});
  await viaTap('POST', maps, {metadata: {generateName: 'web-'}});
  expect(offered.slice(-2)).toMatchObject([
    {subresource: 'status', objectPath: `/api/v1/namespaces/${namespace}`},
    {generateName: 'web-', objectPath: undefined},
  ]);
});

test('only Leases that it acquired or renewed, and still holds, are released', async () => {
  const lease = (name: string, holderIdentity: string) => ({metadata: {name}, spec: {holderIdentity}});
  await viaTap('POST', leases, lease('created', 'me'));
  await viaTap('POST', leases, lease('lost', 'me'));
  await direct('PATCH', `${leases}/lost`, {spec: {holderIdentity: 'rival'}});
  await direct('POST', leases, lease('renewed', 'me'));
  await viaTap('PATCH', `${leases}/renewed`, {spec: {renewTime: '2030-01-01T00:00:00.000000Z'}});
  const other = await direct('POST', leases, lease('labelled', 'rival'));
  await viaTap('PUT', `${leases}/labelled`, {...other, metadata: {...other.metadata, labels: {a: 'b'}}});
  await expect(viaTap('POST', leases, lease('labelled', 'rival'))).rejects.toThrow('already exists');

  await tap.releaseLeases();
  const {items} = await direct('GET', leases);
  expect(Object.fromEntries(items.map(({metadata, spec}) => [metadata.name, spec.holderIdentity ?? null]))).toEqual({
    created: null,
    renewed: null,
    lost: 'rival',
    labelled: 'rival',
  });
});

test('frees a leader lock in a ConfigMap that the controller renewed, and no other', async () => {
  const maps = `/api/v1/namespaces/${namespace}/configmaps`;
  const key = 'control-plane.alpha.kubernetes.io/leader';
  const lock = (name: string, holderIdentity: string, renewTime: string, labels = {}) => ({
    metadata: {name, labels, annotations: {[key]: JSON.stringify({holderIdentity, renewTime})}},
  });
  await direct('POST', maps, lock('renewed', 'me', '1'));
  await viaTap('PUT', `${maps}/renewed`, lock('renewed', 'me', '2'));
  await direct('POST', maps, lock('labelled', 'rival', '1'));
  await viaTap('PUT', `${maps}/labelled`, lock('labelled', 'rival', '1', {team: 'a'}));
  await viaTap('POST', maps, lock('lost', 'me', '1'));
  await direct('PUT', `${maps}/lost`, lock('lost', 'rival', '2'));

  await tap.releaseLeases();
  const holderOf = async (name: string) =>
    JSON.parse((await direct('GET', `${maps}/${name}`)).metadata.annotations[key]).holderIdentity;
  expect(await Promise.all(['renewed', 'labelled', 'lost'].map(holderOf))).toEqual(['', 'rival', 'rival']);
});

test('kube-controller-manager misses events, lags, and crashes without waiting out its Lease', async () => {
  const flags = `--controllers=replicaset --secure-port=0 --leader-elect-lease-duration=1h --leader-elect-resource-namespace=${namespace}`;
  const controller = await startController(
    [plane.sandbox.binaries.controllerManager!, '--kubeconfig={kubeconfig}', ...flags.split(' ')],
    tap,
    {onEvent: () => {}, signal: new AbortController().signal},
  );
  onTestFinished(() => controller.kill());
  const sets = `/apis/apps/v1/namespaces/${namespace}/replicasets`;
  const scale = (replicas: number) => direct('PATCH', `${sets}/web`, {spec: {replicas}});
  const ready = (count: number) =>
    until(async () => (await direct('GET', `${sets}/web`)).status.readyReplicas === count);
  const labels = {app: 'web'};
  const template = {metadata: {labels}, spec: {containers: [{name: 'web', image: 'web'}]}};
  await until(() => tap.watched().has('replicasets.apps') && tap.watched().has('pods'));

  const lift = tap.faults.delay('pods', 200);
  const {metadata} = await direct('POST', sets, {
    metadata: {name: 'web'},
    spec: {selector: {matchLabels: labels}, template},
  });
  await ready(1);
  lift();
  expect(effects[0]).toMatchObject({effect: 'delayed', resource: 'pods', namespace, owners: [metadata.uid]});

  const release = tap.faults.hold('replicasets.apps');
  // A hold is silent until released, so a direct watch shows when the server has sent the events out.
  const directWatch = plane.spawnKubectl(['-n', namespace, 'get', 'replicaset', 'web', '--watch']);
  await directWatch.waitFor(/web/);
  for (const replicas of [3, 4, 3, 4, 3, 2]) await scale(replicas);
  await directWatch.waitFor(/web +2 /);
  directWatch.signal('SIGKILL');
  await directWatch.done;
  release();
  await ready(2);
  expect(effects).toContainEqual({effect: 'hidden', resource: 'replicasets.apps', namespace, name: 'web', owners: []});

  // The second crash may come while it is still starting.
  let crashes = 0;
  tap.faults.intercept(({verb}) => {
    if (verb !== 'create' || crashes === 2) return undefined;
    return {
      async after() {
        await controller.kill();
        crashes++;
        return 'lose' as const;
      },
    };
  });
  await scale(7);
  for (const count of [1, 2]) {
    await until(() => crashes >= count);
    await controller.start();
  }
  await ready(7);
  expect(controller.output().filter((line) => /successfully acquired lease/i.test(line))).toHaveLength(3);
});

test.each(SERVER_ERROR_CODES)('a write that is answered with %d is reported, and not stored', async (code) => {
  const lift = tap.faults.intercept(() => ({before: () => serverError(code)}));
  // Not through `request`, which would retry a 429.
  const request = await client.open('POST', maps, {'content-type': 'application/json'});
  const [reply] = await once(request.end(JSON.stringify(map('web'))), 'response');
  expect([reply.resume().statusCode, reply.headers['retry-after']]).toEqual([code, code === 500 ? undefined : '1']);
  expect(writes).toMatchObject([{verb: 'create', name: 'web', code}]);
  lift();
  await expect(viaTap('POST', maps, map('web'))).resolves.toMatchObject({data: {a: '0'}});
});

test('read hooks see gets and lists, and never a watch, a dry run or a Lease', async () => {
  await direct('POST', maps, map('web'));
  const offered: string[] = [];
  const lift = tap.faults.interceptReads(({verb, name}) => (offered.push(`${verb} ${name}`), serverError(500)));
  for (const path of [maps, `${maps}/web`]) await expect(viaTap('GET', path)).rejects.toThrow('leader changed');
  await Promise.all([viaTap('GET', leases), viaTap('POST', `${maps}?dryRun=All`, map('other')), watchWeb()]);
  expect([offered, writes]).toEqual([['list undefined', 'get web'], []]);
  lift();
  await expect(viaTap('GET', `${maps}/web`)).resolves.toMatchObject({data: {a: '0'}});
});

test.each(['application/json', 'application/vnd.kubernetes.protobuf'])(
  'an expired watch in %s ends with an ERROR event, and is closed',
  async (accept) => {
    const request = await client.open('GET', `${maps}?watch=true&fieldSelector=metadata.name=web`, {accept});
    const [reply] = await once(request.end(), 'response');
    // A delay tells of each event as it arrives, which a hold doesn't.
    tap.faults.delay('configmaps', 600_000);
    await direct('POST', maps, map('web'));
    await until(() => effects.length === 1);
    expect(tap.faults.expire('configmaps').watches.ended).toBe(1);
    const [body, format] = [await buffer(reply), watchFormat(accept)];
    expect([format.framing.ends(body), format.read(body).type]).toEqual([[body.length], 'ERROR']);
    expect(String(body)).toContain('Expired');
    expect(effects.at(-1)).toMatchObject({effect: 'hidden', name: 'web'});
    await until(() => tap.watched().size === 0);
  },
);
