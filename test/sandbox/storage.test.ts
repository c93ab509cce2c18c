import {expect, test} from 'vitest';
import {until, useControlPlane} from '../support/control-plane.js';

const plane = useControlPlane();

const CLASSES = '/apis/storage.k8s.io/v1/storageclasses';
const VOLUMES = '/api/v1/persistentvolumes';
const accessModes = ['ReadWriteOnce'];
const get = (path: string) => plane.cluster.request<any>('GET', path);
const post = (path: string, body: object) => plane.cluster.request('POST', path, {body});
const exists = async (path: string, name: string) =>
  (await get(path)).items.some((each) => each.metadata.name === name);

async function claim(storageClassName?: string) {
  const namespace = await plane.namespace();
  const claims = `/api/v1/namespaces/${namespace}/persistentvolumeclaims`;
  const path = `${claims}/data`;
  const resources = (storage: string) => ({requests: {storage}});
  await post(claims, {metadata: {name: 'data'}, spec: {accessModes, storageClassName, resources: resources('1Gi')}});
  return {
    namespace,
    get: () => get(path),
    bound: (size = '1Gi') =>
      until(async () => {
        const found = await get(path);
        return found.status.phase === 'Bound' && found.status.capacity.storage === size && found;
      }),
    grow: (size: string) => plane.cluster.request('PATCH', path, {body: {spec: {resources: resources(size)}}}),
    async remove() {
      await plane.cluster.request('DELETE', path);
      await until(async () => !(await exists(claims, 'data')));
    },
  };
}

test.each([
  [undefined, 'sandbox'],
  ['gp2', 'gp2'],
])('a claim of class %s binds, grows, and takes its volume with it', async (asked, given) => {
  const data = await claim(asked);
  const {spec} = await data.bound();
  expect(spec.storageClassName).toBe(given);
  await data.grow('3Gi');
  await data.bound('3Gi');
  expect((await get(`${VOLUMES}/${spec.volumeName}`)).spec.capacity).toEqual({storage: '3Gi'});
  await data.remove();
  await until(async () => !(await exists(VOLUMES, spec.volumeName)));
});

test("a class of the user's binds whatever its provisioner, and keeps its rules", async () => {
  const rules = {reclaimPolicy: 'Retain', volumeBindingMode: 'WaitForFirstConsumer'};
  await post(CLASSES, {metadata: {name: 'fixed'}, provisioner: 'disk.example.com', ...rules});
  const data = await claim('fixed');
  const {spec} = await data.bound();
  await expect(data.grow('2Gi')).rejects.toThrow(/must support resize/);
  await data.remove();
  await until(async () => (await get(`${VOLUMES}/${spec.volumeName}`)).status.phase === 'Released');
});

test("a claim gets the user's own volume of its class, and one of no class waits for a volume", async () => {
  const spec = {accessModes, storageClassName: 'manual', capacity: {storage: '5Gi'}, hostPath: {path: '/data'}};
  await post(VOLUMES, {metadata: {name: 'own'}, spec});
  const classless = await claim('');
  expect((await (await claim('manual')).bound('5Gi')).spec.volumeName).toBe('own');
  await (await claim()).bound();
  expect((await classless.get()).status.phase).toBe('Pending');
});

test('a Pod starts after its claim is bound, but waits for no claim that is missing', async () => {
  const data = await claim('slow');
  const pods = `/api/v1/namespaces/${data.namespace}/pods`;
  const volumes = ['data', 'missing'].map((name) => ({name, persistentVolumeClaim: {claimName: name}}));
  await post(pods, {metadata: {name: 'db'}, spec: {containers: [{name: 'db', image: 'db'}], volumes}});
  await until(async () => (await get(`${pods}/db`)).status.phase === 'Running');
  expect((await data.get()).status.phase).toBe('Bound');
});

test("the user's default class takes over", async () => {
  const annotations = {'storageclass.kubernetes.io/is-default-class': 'true'};
  await post(CLASSES, {metadata: {name: 'standard', annotations}, provisioner: 'disk.example.com'});
  await until(async () => (await get(`${CLASSES}/sandbox`)).metadata.annotations === undefined);
  expect((await (await claim()).bound()).spec.storageClassName).toBe('standard');
});
