import {expect, it} from 'vitest';
import {formatPath} from '../../../../src/model/path.js';
import {removeScenario} from '../../../../src/run/stress/scenarios/remove.js';
import {derive} from '../../../../src/run/stress/values/derive.js';
import {otherValues} from '../../../../src/run/stress/values/other-values.js';
import type {Schema} from '../../../../src/run/stress/values/schema.js';
import {Spec} from '../../../../src/run/stress/values/spec.js';

function derived(target: any, properties: Record<string, Schema> = {}, inputs: any[] = [], sandboxed = true) {
  const subject = {target, inputs, shared: []};
  const schema = {root: {properties: {spec: {type: 'object', properties}}}, resolve: (each: Schema) => each};
  const {fields, leftOut} = derive({subject, schema, sandboxed});
  const base = Spec.base(subject, fields);
  return {
    base,
    values: Object.fromEntries(fields.map((field) => [base.nameOf(field), field.values])),
    leftOut: leftOut.map(({path}) => formatPath(path)),
  };
}

const custom = (spec: object) => ({type: {apiVersion: 'example.com/v1'}, object: {metadata: {name: 'a'}, spec}});
const configMap = (name: string, rest: object, annotations = {}) => ({
  type: {apiVersion: 'v1', resource: 'configmaps'},
  object: {kind: 'ConfigMap', metadata: {name, annotations}, ...rest},
});
const many = (count: number, schema: Schema) =>
  Object.fromEntries(Array.from({length: count}, (_, index) => [`f${index}`, schema]));

it.each<[string, string | undefined, string, string[]]>([
  ['imagePullPolicy', 'Always', '', ['IfNotPresent']],
  ['ports.protocol', 'TCP', '', ['UDP']],
  ['service.type', undefined, '', ['NodePort']],
  ['restartPolicy', 'Always', '', []],
  ['seccompProfile.type', 'RuntimeDefault', '', []],
  ['capabilities.add', 'NET_ADMIN', '', []],
  ['cacheMode', undefined, '', []],
  ['mode', 'Fast', 'How to work: Fast, Safe or Idle.', ['Safe']],
  ['level', 'info', 'Must be one of debug, info, warn.', ['debug']],
  ['level', undefined, 'Valid values are "info" and "debug". Defaults to "info".', ['debug']],
  ['title', 'Hello', '', ['Hello-b']],
])('%s at %s, described as %j, moves to %j', (path, from, description, expected) => {
  const keys = path.split('.');
  expect(otherValues({type: 'string', description}, keys.at(-1)!, from, keys)).toEqual(expected);
});

it.each<[Schema, unknown]>([
  [{type: 'integer'}, 2],
  [{type: 'integer', description: 'Defaults to 2.'}, 3],
  [{type: 'boolean', description: 'The default is true.'}, false],
])('an absent %j is not given its likely default', (schema, expected) => {
  expect(otherValues(schema, 'x', undefined)[0]).toBe(expected);
});

it("tries the operator's own fields first, and only a few of a Pod spec's", () => {
  const container = {
    name: 'main',
    ports: [{name: 'http', containerPort: 80, protocol: 'TCP'}],
    securityContext: {seccompProfile: {type: 'RuntimeDefault'}},
    env: [
      {name: 'LEVEL', value: 'INFO'},
      {name: 'COLOUR', value: 'blue'},
    ],
    resources: {requests: {cpu: '1'}, limits: {cpu: '1'}},
    image: 'app:1',
  };
  const sample = custom({secretName: 'keys', childName: 'web', worker: {spec: {containers: [container]}, replicas: 2}});
  const {values, leftOut} = derived(sample);
  expect(Object.entries(values)).toEqual([
    ['spec.worker.replicas', [2, 3, 1]],
    ['spec.worker.spec.containers[0].image', ['app:1', 'app:2']],
    ['spec.childName', ['web', 'web-b']],
    ['spec.worker.spec.containers[0].env[1].value', ['blue', 'blue-b']],
    ['spec.worker.spec.containers[0].resources.requests.cpu', ['1', '900m']],
    ['metadata.labels.extra', [undefined, 'a']],
    ['spec.secretName', ['keys', 'keys-b']],
  ]);
  expect(leftOut).toEqual([]);
});

it('makes no item collide with another, and shrinks no claim', () => {
  const {values, leftOut} = derived(
    custom({
      ports: [{name: 'fifteen-letters', port: 80}],
      listeners: [{port: 2}, {port: 3}],
      persistence: {size: '1Gi'},
    }),
  );
  expect(values).toMatchObject({
    'spec.ports[1]': [undefined, {name: 'extra', port: 81}],
    'spec.listeners[0].port': [2, 1],
  });
  expect(leftOut).toEqual(['spec.ports[0].name']);
  expect(Object.keys(values)).not.toContain('spec.persistence.size');
});

it('opens no port on the nodes of a real cluster', () => {
  expect(derived(custom({service: {type: 'ClusterIP'}}), {}, [], false).leftOut).toEqual(['spec.service.type']);
});

it('keeps a place among the main fields for an input, and leaves none of thousands out', () => {
  const flags = {type: 'object', properties: many(1000, {type: 'boolean'})};
  const sample = custom(Object.fromEntries(Object.keys(many(12, {})).map((key) => [key, 1])));
  const {values, leftOut} = derived(sample, {one: flags, two: flags}, [configMap('in', {data: {key: 'v1'}})]);
  expect(Object.keys(values)).toHaveLength(8);
  expect(values['configmap/in:data.key']).toEqual(['v1', 'v2']);
  expect(leftOut).toEqual([]);
});

it('varies the source that an annotation names, and not the data that is filled from it', () => {
  const target = configMap('copy', {data: {old: 'v1'}}, {'example.com/from': 'default/source'});
  expect(derived(target, {}, [configMap('source', {data: {key: 'v1'}})]).values).toEqual({
    'configmap/source:data.key': ['v1', 'v2'],
    'configmap/source:data.extra': [undefined, 'a'],
  });
  expect(derived(target).values).toHaveProperty(['data.old']);
});

it.each<[number, number | undefined, number[]]>([
  [1, undefined, [2, 1]],
  [1, 1, [2]],
  [3, 4, [3]],
])('removes replicas: %s, whose schema default is %s, from %j', (replicas, byDefault, starts) => {
  const {base} = derived(custom({replicas}), {replicas: {type: 'integer', default: byDefault}});
  const trials = removeScenario.plan({base, variants: base.variants(), removals: base.removals()} as any) as any[];
  const ofReplicas = trials.filter((steps) => steps[2].spec.field?.path.at(-1) === 'replicas');
  expect(ofReplicas.map(([{spec}]) => spec.objectOf(base.subject.target).spec.replicas)).toEqual(starts);
});

it("never removes a container's image, though it may remove one that the controller has a default for", () => {
  const target = custom({image: 'a', pod: {containers: [{image: 'a'}]}}) as any;
  const paths = [
    ['spec', 'image'],
    ['spec', 'pod', 'containers', 0, 'image'],
  ];
  const fields = paths.map((path) => ({of: target, path, values: ['a', 'b']}));
  const removals = Spec.base({target, inputs: [], shared: []}, fields).removals();
  expect(removals.map(String)).toEqual(['spec.image absent']);
});
