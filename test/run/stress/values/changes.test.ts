import {expect, it} from 'vitest';
import {specWith} from '../../../../src/run/stress/values/change.js';
import {derive} from '../../../../src/run/stress/values/derive.js';
import type {Schema} from '../../../../src/run/stress/values/schema.js';
import {Spec} from '../../../../src/run/stress/values/spec.js';

const [text, number, flag] = [{type: 'string'}, {type: 'integer'}, {type: 'boolean'}];
const object = (properties: Record<string, Schema>, required?: string[]) => ({type: 'object', properties, required});

/** `moves` has the spec before and after each change. */
function derived(properties: Record<string, Schema>, spec: object, sandboxed = true, required?: string[]) {
  const target: any = {type: {apiVersion: 'example.com/v1'}, object: {metadata: {name: 'a'}, spec}};
  const subject = {target, inputs: [], shared: []};
  const schema = {root: {properties: {spec: object(properties, required)}}, resolve: (each: Schema) => each};
  const {all, fields} = derive({subject, schema, sandboxed});
  const base = Spec.base(subject, fields);
  const changes = all!.changes.filter(({field}) => field.path[0] === 'spec');
  const moves = changes.map((change) =>
    [[], [change]].map((made) => specWith(base, [change], made).objectOf(target).spec),
  );
  return {changes, moves, names: all!.names};
}

it('sets, changes and zeroes an absent field', () => {
  expect(derived({retries: number}, {}).moves).toEqual([
    [{}, {retries: 2}],
    [{retries: 2}, {retries: 3}],
    [{retries: 2}, {retries: 0}],
  ]);
});

it("removes a field from a value other than the sample's, unless it is required", () => {
  const {moves} = derived({a: {enum: ['x', 'y']}, b: {enum: ['x', 'y']}}, {a: 'x', b: 'x'}, true, ['b']);
  expect(moves.map(([, after]) => after)).toEqual([{a: 'y', b: 'x'}, {b: 'x'}, {a: 'x', b: 'y'}]);
});

it('gives a time limit only a value that no run reaches, and only in the sandbox', () => {
  const properties = {idleTimeout: number, idleReplicas: number, ttlSeconds: {...number, maximum: 60}};
  expect(derived(properties, {}).moves).toEqual([[{}, {idleTimeout: 864_000}]]);
  expect(derived(properties, {}, false).moves).toEqual([]);
});

it('gives the selector of a key a name too, though only the key is required', () => {
  const [[, added]] = derived({password: object({name: {...text, default: ''}, key: text}, ['key'])}, {}).moves as [
    [object, object],
  ];
  expect(added).toEqual({password: {key: expect.stringMatching(/./), name: expect.stringMatching(/./)}});
});

it('turns a switch on before the fields under it', () => {
  const properties = {metrics: object({port: number, enabled: flag}), enableCache: flag, cacheSize: number};
  const {moves} = derived(properties, {});
  expect(moves).toContainEqual([{metrics: {enabled: true}}, {metrics: {enabled: true, port: 18_080}}]);
  expect(moves).toContainEqual([{enableCache: true}, {enableCache: true, cacheSize: 2}]);
});

it('adds an object in part, and removes one whole', () => {
  const properties = {
    login: object({user: text}),
    backup: object({plan: text, copies: number}, ['plan']),
    tls: object({}),
  };
  const after = derived(properties, {tls: {on: true}}).moves.map(([, spec]) => spec);
  expect(after).toContainEqual({tls: {on: true}, login: {}});
  expect(after).toContainEqual({tls: {on: true}, backup: {plan: expect.stringMatching(/^extra-\d+$/)}});
  expect(after).toContainEqual({});
});

it('has a list gain and lose its first and last entries', () => {
  const lists = derived({}, {zones: ['a1', 'b1']}).moves.map(([, spec]: any) => spec.zones?.join());
  expect(lists).toEqual(expect.arrayContaining(['a1,b1,b2', 'b2,a1,b1', 'a1', 'b1', undefined]));
});

it('counts an embedded type, a map and a list of scalars as one field each', () => {
  const properties = {
    affinity: object({nodeAffinity: object({a: text, b: text})}),
    labels: {type: 'object', additionalProperties: text},
    args: {type: 'array', items: text},
    users: {type: 'array', items: object({login: text, quota: number})},
    paused: flag,
  };
  expect(derived(properties, {}).names).toEqual(
    ['affinity', 'labels', 'args', 'users[0].login', 'users[0].quota', 'paused'].map((name) => `spec.${name}`),
  );
});

it('only grows a claim, and only in the sandbox', () => {
  const spec = {persistence: {storage: '10Gi'}};
  expect(derived({}, spec).changes[0]).toMatchObject({value: '20Gi', isOneWay: true, isAlone: true});
  expect(derived({}, spec, false).changes).toEqual([]);
});

it('gives addresses that lead nowhere, and never widens a selector', () => {
  const spec = {hook: 'https://shop.example.com/a', scope: {namespaceSelector: {matchLabels: {team: 'a1'}}}};
  const after = derived({}, spec).moves.map(([, each]: any) => each);
  expect(after[0].hook).toMatch(/^https:\/\/extra-\d+\.invalid\/a$/);
  expect(after.map(({scope}) => scope.namespaceSelector.matchLabels.team)).toContain('a2');
  expect(after.filter(({scope}) => !scope?.namespaceSelector?.matchLabels?.team)).toEqual([]);
});

it("removes, empties and makes up nothing risky on a cluster of the user's", () => {
  const properties = {secretName: text, login: object({user: text}, ['user']), nodeSelector: {type: 'object'}};
  const {moves} = derived(properties, {limits: {most: 5}, image: 'app:1'}, false);
  expect(moves.map(([, after]) => after)).toEqual([{limits: {most: 4}, image: 'app:1'}]);
});
