import fc from 'fast-check';
import {expect, it} from 'vitest';
import {formatPath} from '../../../../src/model/path.js';
import {derive} from '../../../../src/run/stress/values/derive.js';
import {otherValues} from '../../../../src/run/stress/values/other-values.js';
import type {Schema} from '../../../../src/run/stress/values/schema.js';

function derived(properties: Record<string, Schema>, spec: object, sandboxed = true, inputs: any[] = []) {
  const target: any = {type: {apiVersion: 'example.com/v1'}, object: {metadata: {name: 'a'}, spec}};
  const schema = {root: {properties: {spec: {type: 'object', properties}}}, resolve: (each: Schema) => each};
  const {fields, leftOut} = derive({subject: {target, inputs, shared: []}, schema, sandboxed});
  return {
    values: Object.fromEntries(fields.map(({path, values}) => [formatPath(path), values])),
    leftOut: leftOut.map(({path}) => formatPath(path)),
  };
}

it.each<[Schema, any, any[]]>([
  [{enum: ['a', 'b', 'c', 'd']}, 'b', ['a', 'c']],
  [{type: 'boolean', default: true}, undefined, [false]],
  [{type: 'integer'}, 1000, [999]],
  [{type: 'integer', minimum: 1}, 1, [2]],
  [{type: 'integer', maximum: 3}, 3, [2]],
  [{type: 'integer', minimum: 1024, multipleOf: 512}, undefined, [1024]],
  [{}, '100m', ['99m']],
  [{}, '1h30m', ['2h30m']],
  [{}, 'nginx:1.25', ['nginx:1.26']],
  [{pattern: '^[a-z]+$', maxLength: 4}, 'blue', ['blub']],
  [{type: 'string', format: 'duration'}, undefined, ['30s']],
  [{type: 'string', format: 'date-time'}, undefined, []],
])('%j at %j moves to %j', (schema, from, expected) => expect(otherValues(schema, 'x', from)).toEqual(expected));

it('keeps numbers within their bounds, and near the sample', () => {
  const bounded = fc.tuple(fc.integer({min: -5, max: 50}), fc.nat(9), fc.nat(9));
  const property = fc.property(bounded, ([from, below, above]) => {
    const [minimum, maximum] = [from - below, from + above];
    const others = otherValues({type: 'integer', minimum, maximum}, 'x', from) as number[];
    expect(others.length > 0).toBe(minimum < maximum);
    for (const value of others)
      expect([Math.abs(value - from), value >= minimum && value <= maximum]).toEqual([1, true]);
  });
  fc.assert(property, {seed: 1});
});

it('tries optional fields, map keys, list items, a label and an input', () => {
  const text = {type: 'string'};
  const properties = {
    note: text,
    env: {type: 'object', additionalProperties: text},
    args: {type: 'array', items: text},
  };
  const input = {
    type: {resource: 'secrets'},
    object: {metadata: {name: 'keys'}, data: {host: btoa('db1'), key: btoa('one')}},
  };
  expect(derived(properties, {env: {k: 'v1'}, args: ['x1']}, true, [input]).values).toEqual({
    'spec.env.k': ['v1', 'v2'],
    'spec.args[0]': ['x1', 'x2'],
    'data.key': [btoa('one'), btoa('one-b')],
    'spec.note': [undefined, 'a'],
    'spec.env.extra': [undefined, 'v1'],
    'spec.args[1]': [undefined, 'x2'],
    'metadata.labels.extra': [undefined, 'a'],
  });
});

it('leaves alone what would stop the controller, reach outside the trial, or refer to nothing', () => {
  const spec = {paused: false, targetNamespace: 'prod', webhookURL: 'https://example.invalid', image: 'app:1', size: 1};
  const {values, leftOut} = derived({secretName: {type: 'string'}}, spec, false);
  expect(leftOut).toEqual(['spec.paused', 'spec.targetNamespace', 'spec.webhookURL', 'spec.image', 'spec.secretName']);
  expect(Object.keys(values)).toEqual(['spec.size', 'metadata.labels.extra']);
});

it('leaves alone safety settings, and addresses under any name', () => {
  const spec = {insecureSkipVerify: false, upstream: 'https://a1.invalid', env: [{name: 'DB_HOST', value: 'db1'}]};
  const {values, leftOut} = derived({}, spec, false);
  expect(leftOut).toEqual(['spec.insecureSkipVerify', 'spec.upstream']);
  expect(Object.keys(values)).toEqual(['spec.env[1]', 'metadata.labels.extra']);
});
