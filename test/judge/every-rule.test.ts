import {describe, expect, it} from 'vitest';
import {RULE_IDS} from '../../src/judge/rule-ids.js';
import {TOOL} from '../../src/model/tool.js';
import type {CheckMade, Drift, Expectation} from '../../src/model/trial.js';
import type {Write} from '../../src/model/write.js';
import {DeleteStory} from './delete-story.js';
import {Story, StressStory, time, watching, type Made} from './story.js';

const CHILD: Made = {'ConfigMap a': {'data.size': '1'}};
const GONE: Expectation = {state: 'gone', spared: [], collectsGarbage: false};
const CONFLICT = {code: 409, rejection: {reason: 'Conflict', message: 'the object has been modified'}};
const INVALID = {verb: 'create', code: 422, rejection: {reason: 'Invalid', message: 'it is invalid'}};

function write(story: Story, fields: Partial<Write> & {tree?: string} = {}) {
  const request = {source: 'tap', agent: 'op/v1', verb: 'update', code: 200} as const;
  story.say({type: 'write', ...request, resource: 'configmaps', namespace: 'w', name: 'a', ...fields});
}

function checked(story: Story, trial: string, expected: Expectation, more: Partial<CheckMade> = {}) {
  story.say({type: 'check', trial, expected, waitedMs: 30_000, rested: true, ...more});
  story.say({type: 'trial-end', trial});
  return story;
}

function compared(fresh: Made, made: Made, {drift, lateMs}: {drift?: Drift; lateMs?: number} = {}) {
  const story = new StressStory();
  const references = story.references(fresh, fresh);
  return checked(story, story.trial('scenario', made).trial, {state: 'fresh', references, walks: [], drift}, {lateMs});
}

/** For each rule, a short history in which it fires if `flawed`, and a twin in which nothing does. */
const HISTORIES: Record<string, (flawed: boolean) => Story> = {
  'controller-crashed'(flawed) {
    const {story} = watching();
    story.say({type: 'controller', event: flawed ? 'exited' : 'stopped'});
    return story;
  },
  'write-stuck'(flawed) {
    const story = new Story('check');
    for (let tries = 0; tries < 6; tries++) write(story.wait(1000), INVALID);
    if (!flawed) write(story, {verb: 'create', code: 201});
    return story;
  },
  'conflict-terminal'(flawed) {
    const {story, widget} = watching();
    widget.set({'spec.size': 2});
    write(story, CONFLICT);
    if (!flawed) widget.set({'status.observedGeneration': 2});
    return story.wait(31_000);
  },
  'error-terminal'(flawed) {
    const {story, widget} = watching();
    widget.set({'spec.size': 2});
    write(story, {code: 503, rejection: {reason: 'ServiceUnavailable', message: 'apiserver is shutting down'}});
    if (!flawed) widget.set({'status.observedGeneration': 2});
    return story.wait(31_000);
  },
  nondeterministic(flawed) {
    const story = new StressStory();
    const {trial} = story.trial('reference', {status: {phase: 'Pending'}});
    return checked(story, trial, {state: 'healthy', othersHealthy: flawed});
  },
  'path-dependent': (flawed) => compared(CHILD, {'ConfigMap a': {'data.size': flawed ? '2' : '1'}}),
  'stale-config'(flawed) {
    const story = new StressStory();
    const spec = {containers: [{name: 'app', envFrom: [{configMapRef: {name: 'a'}}]}]};
    const {trial, widget, children} = story.trial('scenario', {...CHILD, 'Pod a': {spec}});
    story.say({type: 'check', trial, expected: {state: 'healthy'}, waitedMs: 0, rested: true});
    story.say({type: 'step', trial, action: 'update', text: 'set spec.size to 2'});
    widget.set({'spec.size': 2}, 'kubectl-reconcile');
    children[0]!.set({'data.size': '2'});
    if (!flawed) children[1]!.remove();
    widget.set({'status.observedGeneration': 3});
    return checked(story.wait(2000), trial, {state: 'healthy'});
  },
  'not-converged'(flawed) {
    const {story, widget} = watching();
    widget.set({'spec.size': 2});
    if (!flawed) widget.set({'status.observedGeneration': 2});
    return story.wait(31_000);
  },
  'duplicate-child'(flawed) {
    const story = new StressStory();
    const generated = (...suffixes: string[]) =>
      Object.fromEntries(suffixes.map((suffix) => [`ConfigMap a-${suffix}`, {'metadata.generateName': 'a-'}]));
    const references = story.references(generated('bbbbb'), generated('ccccc'));
    const made = flawed ? generated('ddddd', 'fffff') : generated('ddddd');
    return story.check(story.trial('scenario', made).trial, references);
  },
  'orphaned-child'(flawed) {
    const story = new StressStory();
    const owners = [{apiVersion: 'v1', kind: 'Widget', name: 'a', uid: 'gone'}];
    const {trial, widget} = story.trial('scenario', {
      'ConfigMap a': flawed ? {} : {'metadata.ownerReferences': owners},
    });
    widget.remove();
    return checked(story, trial, GONE);
  },
  'stuck-finalizer'(flawed) {
    const story = new StressStory();
    const {trial, widget} = story.trial('scenario', {});
    widget.set({'metadata.finalizers': ['example.com/cleanup'], 'metadata.deletionTimestamp': time(0)});
    if (!flawed) widget.remove();
    return checked(story, trial, GONE);
  },
  'drift-unrepaired': (flawed) => compared(CHILD, flawed ? {} : CHILD, {drift: {child: 'ConfigMap a', after: 'wait'}}),
  'expectation-failed': (flawed) =>
    watching({expect: [{rule: `size(children) == ${flawed ? 2 : 1}`}]}).story.wait(30_000),
  'field-fight'(flawed) {
    const {story, child} = watching();
    for (let round = 0; round < (flawed ? 4 : 1); round++) {
      child.set({'data.size': '9'}, 'scaler');
      child.set({'data.size': '1'});
    }
    return story;
  },
  'hot-loop'(flawed) {
    const {story, widget} = watching();
    for (let second = 0; second < 40; second++) {
      story.wait(flawed ? 200 : 5000);
      widget.set({'status.checked': time(second)});
    }
    return story;
  },
  'metadata-rollout'(flawed) {
    const {story, widget, child} = watching();
    widget.set({'metadata.labels.team': 'a'});
    child.set(flawed ? {'data.version': '2'} : {'metadata.labels.team': 'a'});
    return story;
  },
  'slow-convergence': (flawed) => compared(CHILD, CHILD, {lateMs: flawed ? 45_000 : undefined}),
  'invalid-child'(flawed) {
    const story = new StressStory();
    const {trial} = story.trial('reference', {});
    if (flawed) write(story, {...INVALID, tree: trial});
    story.say({type: 'trial-end', trial, skipped: 'its value is no use'});
    return story;
  },
  'field-ignored'(flawed) {
    const story = new StressStory();
    const {trial, widget} = story.trial('reference', {'Service a': {'spec.timeout': flawed ? 1 : 5}});
    widget.set({'spec.timeout': 5}, TOOL);
    story.say({type: 'field', field: 'spec.timeout', outcome: 'no-effect', values: [], trial});
    return story;
  },
  'conflict-storm'(flawed) {
    const story = new Story('check');
    for (let round = 0; round < 30; round++) {
      write(story.wait(flawed ? 100 : 5000), CONFLICT);
      write(story);
    }
    return story;
  },
  'upgrade-rollout'(flawed) {
    const story = new StressStory();
    const {trial, children} = story.trial('scenario', {'Rollout a': {'spec.template.spec.containers': [{name: 'a'}]}});
    story.say({type: 'step', trial, action: 'upgrade', text: 'upgrade'});
    children[0]!.set({[`${flawed ? 'spec.template.' : ''}metadata.labels.version`]: '2'});
    return story;
  },
  'stale-write'(flawed) {
    const {story, widget} = watching();
    for (const size of [2, 3]) widget.set({'spec.size': size});
    for (const generation of flawed ? [3, 2, 3] : [2, 3]) widget.set({'status.observedGeneration': generation});
    return story;
  },
  'needless-delete'(flawed) {
    const story = new DeleteStory();
    const trial = story.settled().fault();
    if (flawed) trial.deleteChild();
    return story;
  },
  'overlapping-writes'(flawed) {
    const story = new Story('check');
    write(story, {startedAt: story.now - 20});
    write(story.wait(10), {startedAt: story.now - (flawed ? 15 : 5)});
    return story;
  },
  'premature-ready'(flawed) {
    const {story, widget, child} = watching();
    widget.set({'spec.size': 2});
    if (!flawed) child.set({'data.size': '2'});
    widget.set({'status.observedGeneration': 2, 'status.conditions': [{type: 'Ready', status: 'True'}]});
    story.wait(1500);
    if (flawed) child.set({'data.size': '2'});
    return story;
  },
};

it('has a history for every rule', () => {
  expect(Object.keys(HISTORIES).sort()).toEqual([...RULE_IDS].sort());
});

describe.each(Object.entries(HISTORIES))('%s', (rule, history) => {
  it('fires alone', () => expect(history(true).end().rules).toEqual([rule]));

  it('does not fire on the twin', () => {
    const {rules, reasons} = history(false).end();
    expect(rules).toEqual([]);
    expect(reasons.join()).not.toContain('crashed');
  });
});

it.each([
  ['an edit that stays', {'ConfigMap a': {'data.size': '9'}}, {path: 'data.size', after: 'restart'}],
  ['a repair that needed a prompt', CHILD, {after: 'poke'}],
] as const)('drift-unrepaired only warns of %s', (_, made, drift) => {
  const {findings} = compared(CHILD, made, {drift: {child: 'ConfigMap a', ...drift}}).end();
  expect(findings).toMatchObject([{rule: 'drift-unrepaired', severity: 'warning'}]);
});

it('orphaned-child only warns of a child that may be shared', () => {
  const story = new StressStory();
  const {trial, widget} = story.trial('scenario', {'Secret common': {}});
  widget.remove();
  expect(checked(story, trial, GONE).end().findings).toMatchObject([{rule: 'orphaned-child', severity: 'warning'}]);
});
