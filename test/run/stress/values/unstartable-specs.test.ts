import fc from 'fast-check';
import {expect, it} from 'vitest';
import {formatPath} from '../../../../src/model/path.js';
import {holdsUnstartable, isUnpullable} from '../../../../src/model/unstartable.js';
import {recoverScenario} from '../../../../src/run/stress/scenarios/recover.js';
import type {Schema} from '../../../../src/run/stress/values/schema.js';
import {Spec} from '../../../../src/run/stress/values/spec.js';
import {unstartableSpecs, type Unstartable} from '../../../../src/run/stress/values/unstartable-specs.js';

const text: Schema = {type: 'string'};
const map: Schema = {type: 'object', additionalProperties: text};
const struct = (properties: Record<string, Schema>, ...required: string[]): Schema => ({
  type: 'object',
  properties,
  required,
});
const resources = struct({limits: map, requests: map});

function search(properties: Record<string, Schema>, spec: object, intent?: object) {
  const target: any = {type: {}, object: {apiVersion: 'example.com/v1', kind: 'Widget', metadata: {name: 'a'}, spec}};
  const base = Spec.base({target, inputs: [], shared: []}, []);
  return {
    base,
    found: unstartableSpecs(base, {root: struct({spec: struct(properties)}), resolve: (each) => each}, intent),
  };
}
const valuesOf = ({spec}: Pick<Unstartable, 'spec'>) =>
  Object.fromEntries([...spec.values].map(([{path}, value]) => [formatPath(path.slice(1)), value]));

it.each<[string, Record<string, Schema>, object, object[]]>([
  ['an image with no schema', {}, {image: 'reg:5000/web:1.2'}, [{image: 'reg:5000/web-no-such-image:1.2'}]],
  ['an image with a digest', {}, {image: 'web@sha256:ab'}, [{image: 'web-no-such-image@sha256:ab'}]],
  ['an unset image', {image: text}, {}, [{image: 'example.invalid/no-such-image'}]],
  ['a default image', {image: {...text, default: 'web:1'}}, {}, [{image: 'web-no-such-image:1'}]],
  ['a split image', {}, {image: {tag: '1', repository: 'web'}}, [{'image.repository': 'web-no-such-image'}]],
  ['a lone tag', {image: struct({repository: text})}, {image: {tag: '1'}}, [{'image.tag': '1-no-such-image'}]],
  [
    'an unset split image',
    {image: struct({tag: text, repository: text})},
    {},
    [{'image.repository': 'example.invalid/no-such-image'}],
  ],
  ['a container', {}, {containers: [{image: 'a'}, {image: 'b'}]}, [{'containers[0].image': 'a-no-such-image'}]],
  [
    'unset resources',
    {pod: struct({resources})},
    {},
    [{'pod.resources.limits.cpu': '1M', 'pod.resources.requests.cpu': '1M'}],
  ],
  ['an unset selector', {nodeSelector: map}, {}, [{'nodeSelector["example.invalid/no-such-node"]': 'true'}]],
  ["no claim's resources", {volumeClaimTemplate: struct({resources})}, {}, []],
  ['nothing that needs another field', {backup: struct({image: text, bucket: text}, 'bucket')}, {}, []],
  ['no choice of images', {image: {...text, enum: ['a', 'b']}, imagePullPolicy: text}, {image: 'a'}, []],
])('finds %s', (_, properties, spec, expected) => {
  expect(search(properties, spec).found.map(valuesOf)).toEqual(expected);
});

it('finds a node affinity', () => {
  const affinity = struct({nodeAffinity: struct({requiredDuringSchedulingIgnoredDuringExecution: struct({})})});
  const {found} = search({leader: struct({affinity})}, {});
  expect(found.map((each) => holdsUnstartable(valuesOf(each)))).toEqual([true]);
});

it('leaves out a field that applies only at creation', () => {
  expect(search({}, {image: 'web'}, {creationOnly: [{path: 'spec.image'}]}).found).toEqual([]);
});

it('ends in a schema that refers to itself', () => {
  const nested = struct({image: text});
  nested.properties!.inner = nested;
  expect(search({inner: nested}, {}).found.length).toBeGreaterThan(0);
});

it('makes any image unpullable, and keeps its tag', () => {
  const property = fc.property(
    fc.stringMatching(/^([a-z.]+(:\d+)?\/)?[a-z]+$/),
    fc.stringMatching(/^(:[\w.]+)?$/),
    (name, tag) => {
      const image = valuesOf(search({}, {image: name + tag}).found[0]!).image as string;
      expect([isUnpullable({image}), image.startsWith(name), image.endsWith(tag)]).toEqual([true, true, true]);
    },
  );
  fc.assert(property, {seed: 1});
});

it('tries first the image that a Pod has, then each other way of failing', () => {
  const spec = {exporterImage: 'exporter:1', server: {image: 'web:1'}};
  const {base, found} = search({toolImage: text, nodeSelector: map, resources: struct({requests: map})}, spec);
  const trials = recoverScenario.plan({base, unstartable: found, survey: {podImages: ['web:1']}} as any) as any[][];
  expect(trials.flatMap((steps) => Object.keys(valuesOf(steps[2])))).toEqual([
    'server.image',
    'nodeSelector["example.invalid/no-such-node"]',
    'resources.requests.cpu',
    'toolImage',
    'exporterImage',
  ]);
});
