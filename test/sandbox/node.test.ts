import {readFile} from 'node:fs/promises';
import {expect, test} from 'vitest';
import {SANDBOX_ADDRESS, SANDBOX_HOST_IP} from '../../src/model/sandbox-addresses.js';
import {SIMULATED_NODE} from '../../src/model/tool.js';
import {until, useControlPlane} from '../support/control-plane.js';

const plane = useControlPlane();

const labels = {app: 'web'};
const containers = [{name: 'web', image: 'web:1'}];
const workload = {selector: {matchLabels: labels}, template: {metadata: {labels}, spec: {containers}}};

async function inNamespace() {
  const namespace = await plane.namespace();
  const path = (type) => {
    const [plural, group] = type.split('.');
    return `${group ? `/apis/${group}` : '/api'}/v1/namespaces/${namespace}/${plural}`;
  };
  const get = (type, name = 'web') => plane.cluster.request<any>('GET', `${path(type)}/${name}`);
  return {
    namespace,
    get,
    create: (type, spec, metadata = {}) =>
      plane.cluster.request('POST', path(type), {body: {metadata: {name: 'web', ...metadata}, spec}}),
    patch: (type, body, at = 'web') =>
      plane.cluster.request('PATCH', `${path(type)}/${at}`, {
        body,
        contentType: 'application/strategic-merge-patch+json',
      }),
    remove: (type) => plane.cluster.request('DELETE', `${path(type)}/web`, {body: {propagationPolicy: 'Background'}}),
    pods: async () => (await plane.cluster.request<any>('GET', path('pods'))).items as any[],
  };
}

const isReady = (pod) => pod.status.conditions?.some(({type, status}) => type === 'Ready' && status === 'True');

test.each([
  ['deployments', {replicas: 2}, 2],
  ['statefulsets', {replicas: 2, serviceName: 'web'}, 2],
  ['daemonsets', {}, 1],
])('%s roll out, roll over and go away', async (plural, spec, count) => {
  const ns = await inNamespace();
  const runs = async (image) => {
    const pods = await ns.pods();
    return (
      pods.length === count && pods.every((pod) => isReady(pod) && pod.status.containerStatuses[0].image === image)
    );
  };
  await ns.create(`${plural}.apps`, {...workload, ...spec});
  await until(() => runs('web:1'));
  await ns.patch(`${plural}.apps`, {spec: {template: {spec: {containers: [{name: 'web', image: 'web:2'}]}}}});
  await until(() => runs('web:2'));
  expect(await plane.kubectl(['rollout', 'status', `${plural}/web`, '-n', ns.namespace])).toMatchObject({code: 0});
  await ns.remove(`${plural}.apps`);
  await until(async () => (await ns.pods()).length === 0);
});

test('a Job completes', async () => {
  const ns = await inNamespace();
  await ns.create('jobs.batch', {completions: 2, template: {spec: {containers, restartPolicy: 'Never'}}});
  await until(async () => (await ns.get('jobs.batch')).status.completionTime);
  expect((await ns.get('jobs.batch')).status.succeeded).toBe(2);
});

test('Pods get addresses of their own, and count for Endpoints and a disruption budget', async () => {
  const ns = await inNamespace();
  await ns.create('services', {selector: labels, ports: [{port: 80}]});
  await ns.create('poddisruptionbudgets.policy', {selector: workload.selector, minAvailable: 1});
  await ns.create('deployments.apps', {...workload, replicas: 3});
  await until(async () => (await ns.get('poddisruptionbudgets.policy')).status.disruptionsAllowed === 2);
  const addresses = await until(async () => {
    const found = (await ns.get('endpoints')).subsets?.[0].addresses;
    return found?.length === 3 && found;
  });
  expect(new Set(addresses.map(({ip}) => ip)).size).toBe(3);
  for (const ip of [...addresses.map(({ip}) => ip), (await ns.get('services')).spec.clusterIP]) {
    expect(SANDBOX_ADDRESS.exec(`dial tcp ${ip}:80: connect: network is unreachable`)?.[0]).toBe(ip);
  }
});

test("a Pod's status has what a kubelet's would", async () => {
  const ns = await inNamespace();
  const initContainers = [
    {name: 'setup', image: 'example.com:5000/setup:1'},
    {name: 'proxy', image: 'proxy:1@sha256:abc', restartPolicy: 'Always'},
  ];
  await ns.create('pods', {containers, initContainers});
  await until(async () => isReady(await ns.get('pods')));
  const {status} = await ns.get('pods');
  const containerID = expect.stringMatching(/^containerd:\/\/[\da-f]{64}$/);
  const running = {ready: true, started: true, containerID, state: {running: {startedAt: expect.any(String)}}};
  expect(status).toMatchObject({
    observedGeneration: 1,
    hostIP: SANDBOX_HOST_IP,
    hostIPs: [{ip: SANDBOX_HOST_IP}],
    containerStatuses: [running],
    initContainerStatuses: [
      {
        started: false,
        containerID,
        imageID: expect.stringMatching(/^example.com:5000\/setup@sha256:/),
        state: {terminated: {exitCode: 0}},
      },
      {...running, imageID: 'proxy@sha256:abc'},
    ],
  });
  const node = await plane.cluster.request<any>('GET', '/api/v1/nodes/sandbox');
  expect(node.status.addresses).toContainEqual({type: 'InternalIP', address: status.hostIP});
});

test("a Pod's life costs three writes, under the node's own name", async () => {
  const ns = await inNamespace();
  await ns.create('pods', {containers});
  await until(async () => isReady(await ns.get('pods')));
  await ns.patch('pods', {metadata: {labels}});
  await ns.remove('pods');
  const writes = await until(async () => {
    const lines = (await readFile(plane.sandbox.auditLog, 'utf8')).split('\n').slice(0, -1);
    const found = lines
      .map((line) => JSON.parse(line))
      .filter(({user, objectRef}) => user.username === SIMULATED_NODE && objectRef.namespace === ns.namespace);
    return found.some(({verb}) => verb === 'delete') && found;
  });
  expect(writes.map(({verb}) => verb).sort()).toEqual(['create', 'delete', 'patch']);
  expect(writes.every(({userAgent}) => userAgent.startsWith(`${SIMULATED_NODE}/`))).toBe(true);
  expect(await ns.pods()).toEqual([]);
});

test('gates hold a Pod back until they open', async () => {
  const ns = await inNamespace();
  await ns.create('pods', {containers, schedulingGates: [{name: 'a'}], readinessGates: [{conditionType: 'a.b/c'}]});
  await ns.create('pods', {containers}, {name: 'later'});
  await until(async () => isReady(await ns.get('pods', 'later')));
  expect((await ns.get('pods')).spec.nodeName).toBeUndefined();

  await ns.patch('pods', {spec: {schedulingGates: null}});
  await until(async () => (await ns.get('pods')).status.phase === 'Running');
  expect(isReady(await ns.get('pods'))).toBe(false);

  await ns.patch('pods', {status: {conditions: [{type: 'a.b/c', status: 'True'}]}}, 'web/status');
  await until(async () => isReady(await ns.get('pods')));
});

test.each([
  ['Pending', 'Always'],
  ['Failed', 'Never'],
  ['Running', 'Never'],
])('an annotation makes a Pod %s', async (phase, restartPolicy) => {
  const ns = await inNamespace();
  await ns.create('pods', {containers, restartPolicy}, {annotations: {'kubectl-reconcile/phase': phase}});
  await until(async () => (await ns.get('pods')).status.podIP);
  const pod = await ns.get('pods');
  expect([pod.status.phase, isReady(pod)]).toEqual([phase, phase === 'Running']);
});

test('the node has no taints', async () => {
  const {items} = await plane.cluster.request<any>('GET', '/api/v1/nodes');
  expect(items.map(({spec}) => spec.taints)).toEqual([undefined]);
});

const requiring = (...keys: string[]) => ({
  nodeAffinity: {
    requiredDuringSchedulingIgnoredDuringExecution: {
      nodeSelectorTerms: keys.map((key) => ({matchExpressions: [{key, operator: 'Exists'}]})),
    },
  },
});
const requesting = (requests) => [{...containers[0], resources: {requests}}];

test.each([
  ['a selector', {nodeSelector: {'example.invalid/no-such-node': 'true'}}, 'node affinity/selector'],
  ['an affinity', {affinity: requiring('example.invalid/no-such-node')}, 'node affinity/selector'],
  ['a request', {containers: requesting({cpu: '1000000'})}, 'Insufficient cpu'],
])('%s that no node meets leaves a Pod Unschedulable, and it can be deleted', async (_, spec, why) => {
  const ns = await inNamespace();
  await ns.create('pods', {containers, ...spec});
  await until(async () => (await ns.get('pods')).status.conditions);
  const pod = await ns.get('pods');
  expect(pod.spec.nodeName).toBeUndefined();
  expect(pod.status).toMatchObject({
    phase: 'Pending',
    conditions: [
      {type: 'PodScheduled', status: 'False', reason: 'Unschedulable', message: expect.stringContaining(why)},
    ],
  });
  await ns.remove('pods');
  expect(await ns.pods()).toEqual([]);
});

test('any other selector, request or image works', async () => {
  const ns = await inNamespace();
  await ns.create('pods', {
    containers: [{...requesting({cpu: '2000', memory: '4Ti'})[0], image: 'example.invalid/web:1-b'}],
    nodeSelector: {disk: 'ssd', 'kubernetes.io/os': 'windows'},
    affinity: requiring('example.invalid/no-such-node', 'zone'),
  });
  await until(async () => isReady(await ns.get('pods')));
  expect((await ns.get('pods')).spec.nodeName).toBe('sandbox');
});

test('a Pod fails to pull an image until that is corrected in place', async () => {
  const ns = await inNamespace();
  const shown = async () => (await plane.kubectl(['get', 'pod', 'web', '-n', ns.namespace, '--no-headers'])).stdout;
  const set = async (list: string, name: string, image: string, status: RegExp) => {
    await ns.patch('pods', {spec: {[list]: [{name, image}]}});
    await until(async () => status.test(await shown()));
    return (await ns.get('pods')).status;
  };
  const image = 'web:no-such-image';
  await ns.create('pods', {containers: [{name: 'web', image}], initContainers: [{name: 'setup', image}]});
  await until(async () => (await shown()).includes('Init:ImagePullBackOff'));
  expect(await set('initContainers', 'setup', 'setup:1', /0\/1 +ImagePullBackOff/)).toMatchObject({phase: 'Pending'});
  const {conditions} = await set('containers', 'web', 'web:1', /1\/1 +Running/);
  expect(conditions.filter(({status, reason}) => status !== 'True' || reason)).toEqual([]);
  expect(await set('containers', 'web', image, /0\/1 +ImagePullBackOff/)).toMatchObject({phase: 'Running'});
  expect(isReady(await ns.get('pods'))).toBe(false);
});
