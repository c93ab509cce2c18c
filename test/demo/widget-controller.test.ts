import {expect, onTestFinished, test} from 'vitest';
import {configMapType, widgetType} from '../../src/demo/resources.js';
import {pathOf} from '../../src/kube/cluster.js';
import {until, useControlPlane} from '../support/control-plane.js';
import {manifest, runController} from '../support/controllers.js';

const plane = useControlPlane({controllers: 'none'});

async function kubectl(...args: string[]) {
  const {code, stderr} = await plane.kubectl(args);
  expect(code, stderr).toBe(0);
}

test('the correct controller converges on the last spec and repairs its child', async () => {
  await kubectl('create', '-f', manifest('crd.yaml'));
  await until(async () => (await plane.kubectl(['get', '--raw', pathOf(widgetType)])).code === 0);
  const controller = await runController('correct', plane.kubeconfig);
  onTestFinished(() => controller.stop());

  const {cluster} = plane;
  const namespace = await plane.namespace();
  const widgetPath = pathOf(widgetType, namespace, 'sample');
  const childPath = pathOf(configMapType, namespace, 'sample-config');
  const widget = () => cluster.request<any>('GET', widgetPath);
  const child = async () => {
    const query = {fieldSelector: 'metadata.name=sample-config'};
    return (await cluster.request<any>('GET', pathOf(configMapType, namespace), {query})).items[0];
  };

  await kubectl('create', '-n', namespace, '-f', manifest('sample.yaml'));
  await until(child);
  for (const size of [4, 5, 6, 7]) await cluster.request('PATCH', widgetPath, {body: {spec: {size}}});
  await until(async () => (await widget()).status?.observedGeneration === 5);
  const {metadata, status} = await widget();
  const converged = {data: {size: '7', color: 'blue'}, metadata: {ownerReferences: [{uid: metadata.uid}]}};
  expect(status.conditions).toMatchObject([{type: 'Ready', status: 'True'}]);
  expect(await child()).toMatchObject(converged);

  await cluster.request('PATCH', childPath, {body: {data: {color: 'pink', extra: 'x'}}});
  await until(async () => (await child()).data.color === 'blue');
  expect((await child()).data).toEqual(converged.data);

  await cluster.request('DELETE', childPath);
  expect(await until(child)).toMatchObject(converged);
});
