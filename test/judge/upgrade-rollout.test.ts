import {expect, it} from 'vitest';
import type {Settings} from '../../src/model/settings.js';
import {StressStory, type Made} from './story.js';

const container = (more: object = {}) => [{name: 'app', image: 'app:1', ...more}];
const WORKLOAD = {'spec.replicas': 1, 'spec.template.spec.containers': container()};
const CONTAINERS = 'spec.template.spec.containers';

/** A trial whose objects were made by the old version. `underOld` is what else that did. */
function upgraded(made: Made, settings?: Partial<Settings>, underOld?: (story: StressStory, trial: string) => void) {
  const story = new StressStory(settings);
  story.say({type: 'controller', event: 'started', isOld: true});
  const {trial, children, widget} = story.trial('scenario', made);
  underOld?.(story, trial);
  story.wait(3000).say({type: 'step', trial, action: 'upgrade', text: 'upgrade'});
  story.wait(1000).say({type: 'controller', event: 'started'});
  const add = (name: string, fields: object) => story.put('added', 'child', trial, name, fields);
  return {story, trial, widget, child: children[0]!, add, findings: () => story.end().findings};
}

it('shows an inserted variable as one change', () => {
  const [a, b, c] = ['A', 'B', 'C'].map((name) => ({name, value: '1'}));
  const {child, findings} = upgraded({'Rollout a': {[CONTAINERS]: container({env: [b, c]})}});
  child.set({[CONTAINERS]: container({env: [a, b, c]})});
  expect(findings()).toMatchObject([
    {path: `${CONTAINERS}[0].env[0]`, actual: a, details: ['it had no running Pod here']},
  ]);
});

it('reports a mere change of order, and a change that is undone', () => {
  const ports = [{containerPort: 80}, {containerPort: 81}];
  const {child, findings} = upgraded({'Rollout a': {[CONTAINERS]: container({ports})}});
  child.set({[CONTAINERS]: container({ports: ports.toReversed()})});
  child.set({[CONTAINERS]: container({ports})});
  expect(findings()).toMatchObject([{rule: 'upgrade-rollout', expected: 80, actual: 81}]);
});

it.each([
  ['Secret a', 'Secret a', 'deleted it and it was made again'],
  ['Secret a', 'Secret b', 'replaced it with Secret b'],
  ['Rollout a', 'CloneSet a', 'replaced it with CloneSet a'],
])('reports %s giving way to %s', (old, made, message) => {
  const fields = old.startsWith('Secret') ? {} : WORKLOAD;
  const {child, add, findings} = upgraded({[old]: fields});
  child.remove();
  add(made, fields);
  expect(findings()).toMatchObject([{rule: 'upgrade-rollout', message: expect.stringContaining(message)}]);
});

it('accepts a new child, one that is only removed, and changes outside the template', () => {
  const {child, add, findings} = upgraded({'Rollout a': WORKLOAD});
  child.set({'spec.replicas': 2, 'metadata.labels.version': '2'});
  add('Service a', {});
  expect(findings()).toEqual([]);

  const removed = upgraded({'Secret a': {}});
  removed.child.remove();
  expect(removed.findings()).toEqual([]);
});

it('accepts a field that is declared as ignored, and what a later step brings', () => {
  const ignore = [{path: 'spec.template.metadata.labels.version'}];
  const {story, trial, child, findings} = upgraded({'Rollout a': WORKLOAD}, {intent: {ignore}});
  child.set({'spec.template.metadata.labels.version': '2'});
  story.say({type: 'step', trial, action: 'update', text: 'update'});
  child.set({[CONTAINERS]: container({image: 'app:2'})});
  expect(findings()).toEqual([]);
});

it.each([true, false])('holds refused writes against the new version only if they are its own: %s', (isNew) => {
  const refuse = (story: StressStory, tree: string) => {
    const rejection = {reason: 'Invalid', message: 'it is invalid'};
    const write = {source: 'tap', agent: 'op/v1', verb: 'create', code: 422, rejection} as const;
    for (let tries = 0; tries < 40; tries++)
      story.wait(1000).say({type: 'write', ...write, resource: 'secrets', namespace: tree, name: 'b', tree});
  };
  const {story, trial, findings} = upgraded({}, {}, isNew ? undefined : refuse);
  if (isNew) refuse(story, trial);
  expect(findings().map(({rule}) => rule)).toEqual(isNew ? ['write-stuck'] : []);
});
