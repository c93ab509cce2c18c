import {describe, expect, it} from 'vitest';
import {showsOnlyInConfig} from '../../src/judge/config-rewrites.js';
import {TOOL} from '../../src/model/tool.js';
import {StressStory} from './story.js';

const volumes = [{name: 'v', configMap: {name: 'a'}}];
const app = (container: object, more: object = {}) => ({containers: [{name: 'app', ...container}], volumes, ...more});
const mount = (more: object = {}) => ({volumeMounts: [{name: 'v', ...more}]});
const fromKey = (key: string) => ({env: [{name: 'X', valueFrom: {configMapKeyRef: {name: 'a', key}}}]});

/** A trial in which an update rewrites the key `conf`. `meanwhile` is what else happens before the last check. */
function findingsOf(
  spec: object,
  meanwhile: (trial: any) => void = () => {},
  {quietMs = 2000, kind = 'ConfigMap'} = {},
) {
  const story = new StressStory();
  const made = {
    [`${kind} a`]: {'data.conf': 'size=1 level=info', 'data.other': 'x'},
    'Pod a-0': {spec},
    'Set a': {'spec.replicas': 1},
  };
  const {trial, widget, children} = story.trial('scenario', made);
  const [config, pod, set] = children;
  const step = (action: string) => story.say({type: 'step', trial, action, text: action});
  const check = () => story.say({type: 'check', trial, expected: {state: 'healthy'}, waitedMs: 0, rested: true});
  const update = (fields: object, conf: string) => {
    step('update');
    widget.set(fields, TOOL);
    config!.set({'data.conf': conf});
    widget.set({'status.observedGeneration': undefined});
  };
  step('create');
  check();
  config!.set({'data.other': 'written after the check, and before the step'});
  update({'spec.level': 'debug'}, 'size=1 level=debug');
  meanwhile({story, trial, config, pod, set, update});
  story.wait(quietMs);
  check();
  story.say({type: 'trial-end', trial});
  const {findings, reasons} = story.end();
  expect(reasons.join()).not.toContain('crashed');
  return findings.map(({rule, message}) => `${rule}: ${message}`);
}

describe('stale-config', () => {
  const projected = [
    {name: 'v', projected: {sources: [{configMap: {name: 'a', items: [{key: 'conf', path: 'd/f'}]}}]}},
  ];

  it.each([
    ['env', app(fromKey('conf')), 'cannot see a change to its env'],
    ['envFrom', app({envFrom: [{configMapRef: {name: 'a'}}]}), 'cannot see a change to its env'],
    ['env and a volume', app({...mount(), ...fromKey('conf')}), 'cannot see a change to its env'],
    ['a subPath', app(mount({subPath: 'conf'})), 'cannot see a change to a subPath'],
    ['a projected folder', app(mount({subPath: 'd'}), {volumes: projected}), 'cannot see a change to a subPath'],
    ['an init container', app({}, {initContainers: [{name: 'copy', ...mount()}]}), 'only an init container'],
    ['a volume', app(mount()), 'must reload it'],
  ])('says what a Pod makes of %s', (_, spec, says) => {
    expect(findingsOf(spec)).toEqual([
      expect.stringMatching(`^stale-config: a change to spec.level rewrote conf, and Pod a-0 kept running: .*${says}`),
    ]);
  });

  it('tells a Secret from a ConfigMap of its name', () => {
    const spec = app(mount(), {volumes: [{name: 'v', secret: {secretName: 'a'}}]});
    expect([findingsOf(spec, undefined, {kind: 'Secret'}).length, findingsOf(spec).length]).toEqual([1, 0]);
  });

  it.each([
    ['another key', app({...fromKey('other'), ...mount({subPath: 'other'})})],
    ['a volume that is not mounted', app({})],
    ["a Job's Pod", app(mount(), {restartPolicy: 'Never'})],
    ['a sidecar that reloads', {volumes, containers: [{name: 'app', ...mount()}, {name: 'config-reloader'}]}],
  ])('passes %s', (_, spec) => expect(findingsOf(spec)).toEqual([]));

  const scale = ({set, update}, fields: object, conf: string) => {
    update({'spec.size': 3, ...fields}, conf);
    set.set({'spec.replicas': 3});
  };

  it.each<[string, (trial: any) => void]>([
    ['a deleted Pod', ({pod}) => pod.remove()],
    ['a container that is restarted in place', ({pod}) => pod.set({'spec.containers[0].image': 'app:2'})],
    ['a call to a Pod', ({story, trial}) => story.say({type: 'pod-call', trial})],
    ['a change that was undone', ({update}) => update({'spec.level': undefined}, 'size=1 level=info')],
    ['a count of members', (trial) => scale(trial, {'spec.level': undefined, 'spec.note': 'hi'}, 'size=3 level=info')],
  ])('passes %s', (_, meanwhile) => expect(findingsOf(app(mount()), meanwhile)).toEqual([]));

  it('names the one field that shows in the key, of many that changed', () => {
    const found = findingsOf(app(mount()), (trial) => scale(trial, {'spec.note': 'hi'}, 'size=3 level=debug'));
    expect(found).toEqual([expect.stringContaining('a change to spec.level rewrote')]);
  });

  it('says nothing before the trial is quiet', () => {
    expect(findingsOf(app(mount()), undefined, {quietMs: 100})).toEqual([]);
  });
});

it('tells the values that reach Pods only through their ConfigMap', () => {
  const object = (kind: string, name: string, more: object) => ({apiVersion: 'v1', kind, metadata: {name}, ...more});
  const shows = showsOnlyInConfig([
    object('Pod', 'a-0', {spec: app({...mount(), ports: [{containerPort: 81}]})}),
    object('ConfigMap', 'a', {data: {conf: 'port=81 limit=501 mode: fast'}}),
    object('ConfigMap', 'unused', {data: {conf: 'slow'}}),
  ]);
  expect([501, 50, 81, {mode: 'fast'}, 'slow', '', undefined].filter(shows)).toEqual([501, {mode: 'fast'}]);
});
