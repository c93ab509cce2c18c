import fc from 'fast-check';
import {describe, expect, it} from 'vitest';
import {widgetCrd} from '../../../../src/demo/manifests.js';
import {mergePatch, Spec} from '../../../../src/run/stress/values/spec.js';
import {parseVary} from '../../../../src/run/stress/values/vary.js';

const manifest = (kind: string, resource: string, rest: object): any => ({
  type: {resource, namespaced: true},
  object: {apiVersion: 'v1', kind, metadata: {name: 'web'}, ...rest},
});
const target = manifest('Service', 'services', {spec: {ports: [{port: 80}]}});
const secret = manifest('Secret', 'secrets', {stringData: {key: 'old'}});
const subject = {target, inputs: [secret], shared: []};
const vary = (text: string) => parseVary(text, subject, {resolve: (name): any => ({resource: `${name}s`})});

describe('--vary', () => {
  it.each([
    ['spec.ports[0].port=1,2', ['spec', 'ports', 0, 'port'], [1, 2]],
    ['spec.ports[0].port=81', ['spec', 'ports', 0, 'port'], [80, 81]],
    ['metadata.labels["a.b/c=d"]=1,null', ['metadata', 'labels', 'a.b/c=d'], ['1', undefined]],
    ['spec.x=nginx:1.2,"a,b",{k: [1, 2]}', ['spec', 'x'], ['nginx:1.2', 'a,b', {k: [1, 2]}]],
  ])('reads %s', (text, path, values) => expect(vary(text)).toEqual({of: target, path, values}));

  it.each([
    ['spec.x=1,1', /two different values/],
    ['spec.x=[1,2', /not YAML/],
    ['spec.ports[2].port=1,2', /spec\.ports has 1 items/],
    ['status.x=1,2', /not for a user to change/],
    ['secret/other:data.x=1,2', /There are: service\/web, secret\/web/],
  ])('refuses %s', (text, message) => expect(() => vary(text)).toThrow(message));
});

it('varies one field at a time, and never shows the value of a Secret', () => {
  const base = Spec.base(subject, [
    vary('spec.ports[0].port=1,2'),
    vary('secret/web:stringData.key=hunter2,swordfish'),
  ]);
  expect(base.variants().map((spec) => spec.changeFrom(base))).toEqual([
    'set spec.ports[0].port to 2',
    'set secret/web:stringData.key to <redacted>',
  ]);
  expect(base.toString()).not.toContain('hunter2');
  expect(base.objectOf(secret).stringData).toEqual({key: 'hunter2'});
});

it('makes a merge patch that takes any manifest to any other', () => {
  const isMap = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);
  const apply = (base, patch) => {
    if (!isMap(patch)) return patch;
    const result = {...(isMap(base) ? base : {})};
    for (const key of Object.keys(patch)) {
      if (patch[key] === null) delete result[key];
      else result[key] = apply(result[key], patch[key]);
    }
    return result;
  };
  const map = (value: fc.Arbitrary<any>) =>
    fc.dictionary(fc.constantFrom('a', 'b', 'c'), value, {noNullPrototype: true});
  const leaf = fc.oneof(fc.nat(2), fc.array(fc.nat(2), {maxLength: 2}));
  const object = map(fc.oneof(leaf, map(fc.oneof(leaf, map(leaf)))));
  fc.assert(
    fc.property(object, object, (from, to) => void expect(apply(from, mergePatch(from, to) ?? {})).toEqual(to)),
    {seed: 1},
  );
  expect(mergePatch(widgetCrd as any, structuredClone(widgetCrd) as any)).toBeUndefined();
});
