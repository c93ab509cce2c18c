import {describe, expect, it} from 'vitest';
import type {Role} from '../../src/model/entry.js';
import {factsOf} from '../../src/run/stress/values/record-schemas.js';
import type {Schema} from '../../src/run/stress/values/schema.js';
import {StressStory} from './story.js';

interface Setting {
  role: Role;
  apiVersion?: string;
  /** The properties of the spec. */
  schema?: Record<string, Schema>;
  /** The spec of the second fresh object, if it differs. */
  second?: object;
}

/** The paths at which a Thing's spec is found to differ from that of fresh ones. */
function faults(fresh: object, actual: object, {role, apiVersion = 'example.com/v1', schema, second}: Setting) {
  const story = new StressStory();
  if (schema)
    story.say({type: 'schema', apiVersion, kind: 'Thing', fields: factsOf({properties: {spec: {properties: schema}}})});
  const made = (purpose: 'reference' | 'scenario', spec: object) => {
    const {trial} = story.trial(purpose, {});
    story.put('added', role, trial, 'Thing a', {apiVersion, spec});
    return trial;
  };
  const references = [fresh, second ?? fresh].map((spec) => story.snapshot(made('reference', spec)));
  const {findings} = story.check(made('scenario', actual), references).end();
  return findings.map(({path}) => path);
}

describe("the user's own object, after a typed client has updated it", () => {
  const schema: Record<string, Schema> = {
    tls: {properties: {verify: {type: 'boolean', default: true}}},
    settings: {additionalProperties: {type: 'string'}},
  };

  it.each<[object, object]>([
    [{}, {exporter: {enabled: false}, size: 0, note: ''}],
    [{resources: {}, every: '0s', items: [{name: 'a', port: 0}]}, {items: [{name: 'a'}]}],
    [{tls: {verify: true}}, {}],
    [
      {cpu: '1', memory: '1Gi', half: '500m', whole: '2', every: '1m30s'},
      {cpu: '1000m', memory: '1024Mi', half: '0.5', whole: 2, every: '90s'},
    ],
  ])('is the same as %j and as %j', (fresh, actual) => {
    expect(faults(fresh, actual, {role: 'input', schema})).toEqual([]);
  });

  it.each<[string, object, object]>([
    ['spec.enabled', {}, {enabled: true}],
    ['spec.tls.verify', {tls: {verify: true}}, {tls: {verify: false}}],
    ['spec.tls.verify', {}, {tls: {verify: false}}],
    ['spec.settings.a', {}, {settings: {a: ''}}],
    ['spec.version', {version: '1.1'}, {version: '1.10'}],
    ['spec.cpu', {cpu: '1'}, {cpu: '999m'}],
  ])('differs in %s between %j and %j', (path, fresh, actual) => {
    expect(faults(fresh, actual, {role: 'input', schema})).toEqual([path]);
  });

  it('needs no schema, which an older recording lacks', () => {
    expect(faults({}, {enabled: false}, {role: 'input'})).toEqual([]);
  });
});

it.each<[string, object, Setting]>([
  ['spec.replicas', {replicas: 0}, {role: 'child'}],
  ['spec.replicas', {replicas: 0}, {role: 'input', apiVersion: 'apps/v1'}],
  ['spec.automountServiceAccountToken', {automountServiceAccountToken: false}, {role: 'child', apiVersion: 'v1'}],
  ['spec.selector', {selector: {}}, {role: 'child', apiVersion: 'policy/v1'}],
])('a zero in %s is a difference where it means something: %j %j', (path, actual, setting) => {
  expect(faults({}, actual, setting)).toEqual([path]);
});

describe("a child's list", () => {
  const variable = (name: string, value = '1') => ({name, value});
  const source = (name: string, prefix?: string) => ({configMapRef: {name}, ...(prefix && {prefix})});
  const list = (more: Schema): Schema => ({type: 'array', items: {}, ...more});
  const schema = {
    steps: list({description: 'The steps are run\nin order.'}),
    hosts: list({description: 'They are tried in order to connect.', 'x-kubernetes-list-type': 'atomic'}),
    command: list({'x-kubernetes-list-type': 'set'}),
    env: list({'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['name']}),
    shards: list({'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['id']}),
  };

  it.each<[string, unknown[], boolean]>([
    ['env', [variable('A'), variable('B')], false],
    ['env', [variable('A'), variable('B', '$$(A)')], false],
    ['env', [variable('A'), variable('B', 'x-$(A)')], true],
    ['env', [variable('A'), variable('A', '2')], true],
    ['envFrom', [source('a'), source('b')], true],
    ['envFrom', [source('a', 'A_'), source('b', 'B_')], false],
    ['args', ['--a=1', '--b=2'], false],
    ['args', ['--a=1', '--a=2'], true],
    ['args', ['--a', '1'], true],
    ['tolerations', [{key: 'a'}, {key: 'b'}], false],
    ['steps', ['a', 'b'], true],
    ['hosts', ['a', 'b'], false],
    ['command', ['a', 'b'], false],
  ])('%s: %j reversed is a fault: %s', (key, items, fault) => {
    const found = faults({[key]: items}, {[key]: items.toReversed()}, {role: 'child', schema});
    expect(found).toEqual(fault ? [expect.stringContaining(`spec.${key}`)] : []);
  });

  it('may come in any order if fresh objects differ in it, but must hold the same', () => {
    const [a, b, c] = [source('a'), source('b'), source('c')];
    const setting: Setting = {role: 'child', second: {envFrom: [b, a, c]}};
    expect(faults({envFrom: [a, b, c]}, {envFrom: [c, b, a]}, setting)).toEqual([]);
    expect(faults({envFrom: [a, b, c]}, {envFrom: [b, a]}, setting)).toEqual(['spec.envFrom[2]']);
  });

  it.each([
    ['shards', 'id'],
    ['volumeMounts', 'mountPath'],
  ])("%s goes by %s, so one item's random value hides no other's stale one", (name, key) => {
    const made = (random: string, fixed: string) => ({
      [name]: [random, fixed].map((value, index) => ({[key]: index, value})),
    });
    const setting: Setting = {role: 'child', schema, second: made('r2', 'new')};
    expect(faults(made('r1', 'new'), made('r3', 'new'), setting)).toEqual([]);
    expect(faults(made('r1', 'new'), made('r3', 'old'), setting)).toEqual([`spec.${name}[1].value`]);
  });
});
