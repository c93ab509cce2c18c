import {expect, it} from 'vitest';
import {CopyNaming} from '../../../../src/run/stress/reach/copy-naming.js';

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
  const placed: any = new CopyNaming('run', 1, 'scratch', 'home', subject).place(target, target.object);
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
  const naming = new CopyNaming('run', 1, 'renamed', 'shop', subject);
  expect(naming.place(target, {...target.object, spec: {content: 'keys', tier: 'web'}}).spec).toEqual({
    content: 'keys-run001',
    tier: 'web',
  });
});

it('renames an input that the user did not give only under keys that name an object', () => {
  const inputs = [{...manifest('Secret', 'postgres'), isImplied: true}];
  const spec = {secretName: 'postgres', engine: 'postgres'};
  const naming = new CopyNaming('run', 1, 'renamed', 'shop', {...subject, inputs});
  expect(naming.place(target, {...target.object, spec}).spec).toEqual({...spec, secretName: 'postgres-run001'});
});

it('renames copies that share a namespace, with their references and selectors, and nothing else', () => {
  const placed: any = new CopyNaming('run', 1, 'renamed', 'shop', subject).place(target, target.object);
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

it('renames a reference that is written as namespace/name', () => {
  const annotations = {from: 'shop/keys', owner: 'shop/web', other: 'shop/db', far: 'bank/keys', image: 'shop/web'};
  const object = {...target.object, metadata: {...target.object.metadata, annotations}};
  expect(new CopyNaming('run', 1, 'renamed', 'home', subject).place(target, object).metadata.annotations).toMatchObject(
    {
      ...annotations,
      from: 'home/keys-run001',
      owner: 'home/web-run001',
    },
  );
});
