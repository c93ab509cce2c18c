import {describe, expect, it} from 'vitest';
import {TOOL} from '../../src/model/tool.js';
import type {Write} from '../../src/model/write.js';
import {parseRejection} from '../../src/kube/rejection.js';
import {StressStory, type Made} from './story.js';

const KUBERNETES =
  'kube-controller-manager/v1.34.3 (linux/amd64) kubernetes/abc/system:serviceaccount:kube-system:deployment-controller';
const STALE = 'Operation cannot be fulfilled on configmaps "a": the object has been modified; please retry';
const config = (size: string) => ({'ConfigMap a': {'data.size': size}});
const phase = (word: string): Made => ({...config('1'), status: {phase: word}});

function tapped() {
  const story = new StressStory();
  story.say({type: 'source', name: 'tap', coverage: 'exact'});
  return story;
}

function write(story: StressStory, tree: string, fields: Partial<Write>, message?: string) {
  const base = {
    source: 'tap',
    agent: 'op/v1',
    verb: 'update',
    code: 200,
    resource: 'configmaps',
    namespace: tree,
    name: 'a',
    ...fields,
  } as const;
  const rejection = message === undefined ? undefined : parseRejection({code: base.code, message}, base);
  story.say({type: 'write', tree, ...base, rejection});
}

const step = (story: StressStory, trial: string, action: string, text = action, fault?: boolean) =>
  story.say({type: 'step', trial, action, text, fault});

describe('only the controller under test is blamed', () => {
  it.each([
    ['another client', {source: 'audit', agent: KUBERNETES, user: 'kcm'} as const, 'not-converged'],
    ['the controller', {}, 'conflict-terminal'],
  ])('a 409 that %s never retried', (_, who, rule) => {
    const story = tapped();
    const references = story.references(phase('Running'), phase('Running'));
    const {trial} = story.trial('scenario', phase('Pending'));
    write(story, trial, {...who, code: 409}, STALE);
    expect(story.wait(30_000).check(trial, references).end().rules).toEqual([rule]);
  });

  it('a 409 is not the cause of what also happens without one', () => {
    const story = tapped();
    const references = story.references(phase('Running'), phase('Running'));
    const [plain, conflicted] = [1, 2].map(() => story.trial('scenario', phase('Pending')).trial);
    write(story, conflicted!, {code: 409}, STALE);
    story.wait(30_000).check(plain!, references);
    expect(story.check(conflicted!, references).end().rules).toEqual(['not-converged']);
  });

  it.each([
    [2, 'inconclusive', []],
    [3, 'fail', ['path-dependent']],
  ])('a Deployment of %d that Kubernetes has not finished, where a fresh one has 2', (replicas, verdict, rules) => {
    const deployment = (wanted: number, ready: number) => ({
      'Deployment a': {
        apiVersion: 'apps/v1',
        'spec.replicas': wanted,
        status: {replicas: ready, updatedReplicas: ready, availableReplicas: ready},
      },
    });
    const story = tapped();
    const references = story.references(deployment(2, 2), deployment(2, 2));
    expect(story.check(story.trial('scenario', deployment(replicas, 1)).trial, references).end()).toMatchObject({
      verdict,
      rules,
    });
  });
});

it.each([
  ['the last thing that it did', 0, /^The reconcile seems to have ended at that refusal/],
  ['followed by other work', 1000, /Derive every child/],
])('states a refused Event as the cause only if that was %s', (_, laterMs, advice) => {
  const story = tapped();
  const references = story.references(config('1'), config('1'));
  const {trial, children} = story.trial('scenario', config('2'));
  write(story, trial, {resource: 'events', verb: 'patch', code: 403}, 'events "a" is forbidden');
  story.wait(laterMs);
  children[0]!.set({'data.size': '3'});
  expect(story.check(trial, references).end().findings).toMatchObject([{advice: expect.stringMatching(advice)}]);
});

it.each([
  ['a copy of the annotation', 'spec.template.metadata.annotations.touched', '1', 'warning'],
  ['something derived from it', 'spec.template.metadata.annotations.touched', 'f3a9', 'error'],
  ['another field', 'spec.template.metadata.annotations.version', '1', 'error'],
])('a child that gets %s', (_, path, value, severity) => {
  const story = tapped();
  const {trial, widget, children} = story.trial('scenario', {'Runner a': {'spec.size': 1}});
  step(story, trial, 'annotate');
  widget.set({'metadata.annotations.touched': '1'}, TOOL);
  children[0]!.set({[path]: value});
  expect(story.end().findings).toMatchObject([{rule: 'metadata-rollout', severity}]);
});

it.each([
  ['ConfigMap shared-store', {}, 'warning'],
  ['ConfigMap web-config', {}, 'error'],
  ['ConfigMap shared-store', {'metadata.labels.owner': 'web'}, 'error'],
  ['ConfigMap chosen', {}, 'error'],
])('%s with %j, left after the target web has gone', (name, fields, severity) => {
  const story = tapped();
  const trial = story.open('scenario');
  const widget = story.put('added', 'target', trial, 'Widget web', {'spec.configName': 'chosen'});
  story.put('added', 'child', trial, name, fields);
  widget.remove();
  story.say({
    type: 'check',
    trial,
    expected: {state: 'gone', spared: [], collectsGarbage: true},
    waitedMs: 1,
    rested: true,
  });
  expect(story.end().findings).toMatchObject([{rule: 'orphaned-child', severity}]);
});

describe('one bug is one finding', () => {
  function withPods(story: StressStory, purpose: 'reference' | 'scenario', replicas: number) {
    const {trial, widget} = story.trial(purpose, {});
    story.put('added', 'child', trial, 'Runner a', {'metadata.uid': `${trial}-runner`, 'spec.replicas': replicas});
    const ownerReferences = [{apiVersion: 'v1', kind: 'Runner', name: 'a', uid: `${trial}-runner`}];
    for (let index = 0; index < replicas; index++) {
      const name = `Pod a-${trial.at(-1)}${index}xyz`;
      story.put('added', 'child', trial, name, {
        'metadata.generateName': 'a-',
        'metadata.ownerReferences': ownerReferences,
      });
    }
    return {trial, widget};
  }

  it('at the topmost object, with its cause, and with no advice to ignore the changed field', () => {
    const story = tapped();
    const references = [1, 2].map(() => story.snapshot(withPods(story, 'reference', 1).trial));
    const {trial, widget} = withPods(story, 'scenario', 3);
    step(story, trial, 'create');
    story.say({type: 'check', trial, expected: {state: 'healthy'}, waitedMs: 1, rested: true});
    widget.set({'spec.size': 3}, TOOL);
    step(story, trial, 'update');
    widget.set({'spec.size': undefined}, TOOL);
    widget.set({'spec.size': 1}, 'controller');
    widget.set({'status.observedGeneration': 5});
    const {findings} = story.check(trial, references).end();
    expect(findings).toMatchObject([
      {
        rule: 'path-dependent',
        object: {kind: 'Runner'},
        path: 'spec.replicas',
        details: [expect.stringMatching(/^also Pod .* left over/), expect.stringMatching(/^also Pod/)],
        advice: expect.stringMatching(/^Removing spec\.size left its earlier value/),
      },
    ]);
    expect(findings[0]!.declaration).toEqual({creationOnly: [{kind: 'Widget', path: 'spec.size'}]});
  });

  it('a race among fresh objects, whether or not it also leaves a child out', () => {
    const story = tapped();
    const healthy = {...phase('Running'), 'ConfigMap a': {}};
    const references = story.references(healthy, healthy);
    for (const made of [healthy, phase('Running')]) {
      const {trial, widget} = story.trial('scenario', made);
      step(story, trial, 'create');
      widget.set({'status.phase': 'Pending'});
      story.check(trial, references);
    }
    expect(story.end().findings).toMatchObject([{rule: 'nondeterministic'}]);
  });

  it('a race among fresh objects, however many scenarios meet it', () => {
    const story = tapped();
    const references = story.references(phase('Running'), phase('Running'));
    const [fresh, faulted] = [1, 2].map(() => story.trial('scenario', phase('Running')));
    step(story, faulted!.trial, 'inject', 'lag', true);
    for (const {trial, widget} of [faulted!, fresh!]) {
      step(story, trial, 'create');
      widget.set({'status.phase': 'Pending'});
      story.check(trial, references);
    }
    expect(story.end().findings).toMatchObject([
      {
        rule: 'nondeterministic',
        path: 'status.phase',
        steps: ['create'],
        advice: expect.stringContaining('two handlers'),
      },
    ]);
  });

  it('like warnings on several objects', () => {
    const story = tapped();
    const {trial} = story.trial('scenario', config('1'));
    for (const name of ['a', 'a', 'b', 'b']) write(story, trial, {name, startedAt: story.now - 5});
    expect(story.end().findings).toMatchObject([
      {rule: 'overlapping-writes', object: {name: 'a'}, details: [expect.stringMatching(/^also ConfigMap b/)]},
    ]);
  });
});

it.each([
  ['doubling pauses', [5, 10, 20, 40, 80, 160, 320, 640, 1280, 2560], []],
  ['doubling pauses, with two writes in each try', [80, 2, 160, 2, 320, 2, 640, 2, 1280, 2, 2560, 2], []],
  ['steady pauses', Array<number>(10).fill(500), ['hot-loop']],
  ['steady pauses after one long one', [2000, ...Array<number>(20).fill(100)], ['hot-loop']],
])('writes that change nothing, with %s', (_, pauses, rules) => {
  const story = tapped();
  const {trial} = story.trial('scenario', config('1'));
  for (const ms of [0, ...pauses]) write(story.wait(ms), trial, {noop: true});
  expect(story.end().rules).toEqual(rules);
});

it('names the trial that a crash came after: the one in its last lines, else the last that got no answer', () => {
  const crashed = (output: (trials: string[]) => string[]) => {
    const story = tapped();
    const trials = ['size=1', 'size=2'].map((spec) => {
      const trial = story.open('reference');
      step(story.wait(100), trial, 'create', `create Widget with ${spec}`);
      return trial;
    });
    story.put('added', 'child', trials[0], 'ConfigMap a', {});
    story.wait(50).say({type: 'controller', event: 'exited', how: 'exit code 2', output: output(trials)});
    return story.end().findings[0]!;
  };
  expect(crashed(() => ['panic']).steps).toEqual(['create Widget with size=2']);
  expect(crashed(([first]) => [`reconciling ${first}/a`, 'panic']).steps).toEqual(['create Widget with size=1']);
});

it("counts a write to the target's own data as an effect, and not the value that was varied", () => {
  const story = tapped();
  const fresh = (size: number, copied: string) =>
    [1, 2].map(() => {
      const {trial, widget} = story.trial('reference', {});
      widget.set({'spec.size': size}, TOOL);
      widget.set({'data.copied': copied}, 'controller');
      return story.snapshot(trial);
    });
  const effects = (to: number[]) => story.judge.assessor.effects(fresh(1, 'a'), to).map(({path}) => path);
  expect(effects(fresh(2, 'b'))).toEqual(['data.copied']);
  expect(effects(fresh(2, 'a'))).toEqual([]);
});
