import {expect, it} from 'vitest';
import {Site} from '../../../src/stress/lab/site.js';

const manifest = (kind: string, name: string, spec?: object): any => ({
  type: {namespaced: true},
  object: {apiVersion: 'v1', kind, metadata: {name, namespace: 'shop'}, spec},
});
const target = manifest('Deployment', 'web', {
  selector: {matchLabels: {app: 'shop'}},
  template: {
    metadata: {labels: {app: 'shop', tier: 'front'}},
    spec: {containers: [{name: 'web', image: 'web', envFrom: [{secretRef: {name: 'keys', namespace: 'shop'}}]}]},
  },
});
const subject = {target, inputs: [manifest('Secret', 'keys')], shared: []};

it('moves a copy, and its references to its own namespace, into a scratch namespace', () => {
  const placed: any = new Site('run', 1, 'scratch', 'home', subject).place(target, target.object);
  expect(placed.metadata).toEqual({
    name: 'web',
    namespace: 'reconcile-run001',
    labels: {'kubectl-reconcile/run': 'run'},
    annotations: {'kubectl-reconcile/process': expect.any(String)},
  });
  expect(placed.spec.template.spec.containers[0].envFrom).toEqual([
    {secretRef: {name: 'keys', namespace: 'reconcile-run001'}},
  ]);
});

it('renames a reference to an input under any key', () => {
  const site = new Site('run', 1, 'renamed', 'shop', subject);
  expect(site.place(target, {...target.object, spec: {content: 'keys', tier: 'web'}}).spec).toEqual({
    content: 'keys-run001',
    tier: 'web',
  });
});

it('renames copies that share a namespace, with their references and selectors, and nothing else', () => {
  const placed: any = new Site('run', 1, 'renamed', 'shop', subject).place(target, target.object);
  expect(placed.metadata.name).toBe('web-run001');
  expect(placed.spec).toEqual({
    selector: {matchLabels: {app: 'shop-run001'}},
    template: {
      metadata: {labels: {app: 'shop-run001', tier: 'front'}},
      spec: {
        containers: [{name: 'web', image: 'web', envFrom: [{secretRef: {name: 'keys-run001', namespace: 'shop'}}]}],
      },
    },
  });
});
