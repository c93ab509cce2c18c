import fc from 'fast-check';
import {describe, expect, it} from 'vitest';
import {mismatches} from '../../src/judge/end-state/mismatch.js';
import {pairUp} from '../../src/judge/end-state/pair.js';
import {StressStory, time, type Made} from './story.js';

function judged(one: Made, other: Made, actual: Made) {
  const story = new StressStory();
  return story.check(story.trial('scenario', actual).trial, story.references(one, other)).end();
}

const config = (text: string) => ({'ConfigMap a': {'data.text': text}});
const pods = (...suffixes: string[]) =>
  Object.fromEntries(suffixes.map((end) => [`Pod a-${end}`, {'metadata.generateName': 'a-', 'spec.image': 'x'}]));
const runner = (spec: object) => ({'Runner a': {spec}});
const claim = (storage: string) => ({'PersistentVolumeClaim a': {'spec.resources.requests.storage': storage}});
const service = (policy: string) => ({'Service a': {'spec.ipFamilyPolicy': policy}});
const conditions = (...list: object[]) => ({status: {conditions: list}});

describe('an end state', () => {
  it('fails with the object, the path and both values', () => {
    expect(judged(config('1'), config('1'), config('2')).findings).toMatchObject([
      {rule: 'path-dependent', object: {kind: 'ConfigMap', name: 'a'}, path: 'data.text', expected: '1', actual: '2'},
    ]);
  });

  it.each<[string, Made, Made, string]>([
    ['a missing child', config('1'), {}, 'fail'],
    ['a leftover child', {}, config('1'), 'fail'],
    ['a leftover at zero', {}, runner({replicas: 0}), 'pass'],
    ['another time', config(time(1)), config(time(2)), 'pass'],
    ['a stale label', runner({}), {'Runner a': {'metadata.labels.old': 'x'}}, 'fail'],
    ['a restart mark', runner({size: 1}), runner({size: 1, annotations: {restartedAt: time(1)}}), 'pass'],
    ['a stale annotation', runner({size: 1}), runner({size: 1, annotations: {owner: 'old'}}), 'fail'],
    ['a claim that has grown', claim('900Mi'), claim('1Gi'), 'pass'],
    ['a claim that has not', claim('1Gi'), claim('900Mi'), 'fail'],
    ['an IP family policy that the server kept', service('SingleStack'), service('PreferDualStack'), 'pass'],
    ['one that was never set', service('PreferDualStack'), service('SingleStack'), 'fail'],
    ['a False condition that was never set', conditions({type: 'Busy', status: 'False'}), {}, 'pass'],
    ['a True one that was never set', conditions({type: 'Bound', status: 'True'}), {}, 'fail'],
    ['a stale status', {status: {size: 1}}, {status: {size: 2}}, 'fail'],
    ['reordered hosts', runner({hosts: ['a', 'b']}), runner({hosts: ['b', 'a']}), 'pass'],
    ['reordered args', runner({args: ['a', 'b']}), runner({args: ['b', 'a']}), 'fail'],
    [
      'reordered init containers',
      runner({initContainers: [{name: 'a'}, {name: 'b'}]}),
      runner({initContainers: [{name: 'b'}, {name: 'a'}]}),
      'fail',
    ],
    [
      'another reason',
      conditions({type: 'Ready', status: 'True', reason: 'Made'}),
      conditions({type: 'Ready', status: 'True', reason: 'Updated'}),
      'pass',
    ],
    ['a past condition', {}, conditions({type: 'Resizing', status: 'False'}), 'pass'],
    ['a stuck condition', {}, conditions({type: 'Resizing', status: 'True'}), 'fail'],
    ['an old generation', {}, {status: {observedGeneration: 1}}, 'fail'],
  ])('judges %s', (_, fresh, actual, verdict) => {
    expect(judged(fresh, fresh, actual).verdict).toBe(verdict);
  });

  it("looks past each trial's own namespace", () => {
    const story = new StressStory();
    const made = (namespace: string) => config(`a.${namespace}.svc`);
    story.check(story.trial('scenario', made).trial, story.references(made, made));
    expect(story.end()).toMatchObject({verdict: 'pass', masks: []});
  });

  it('masks a random word and says so, but not the setting beside it', () => {
    const against = (text: string) => judged(config('token=a size=1'), config('token=b size=1'), config(text));
    expect(against('token=c size=1')).toMatchObject({verdict: 'pass', masks: [{path: 'data.text'}]});
    expect(against('token=c size=2').rules).toEqual(['path-dependent']);
  });

  it('does not let a beating time hide the setting beside it', () => {
    const story = new StressStory();
    const fresh = config(`${time(0)} size=1`);
    const {trial, children} = story.trial('scenario', config(`${time(0)} size=2`));
    for (const second of [5, 10, 15]) {
      story.wait(5000);
      children[0]?.set({'data.text': `${time(second)} size=2`});
    }
    expect(story.check(trial, story.references(fresh, fresh)).end().rules).toEqual(['path-dependent']);
  });

  it('finds no difference in the order in which two kinds with one generated name were seen', () => {
    const made = (end: string, kinds: string[], named = `a-${end}`) => ({
      ...Object.fromEntries(kinds.map((kind) => [`${kind} a-${end}`, {'metadata.generateName': 'a-'}])),
      ...config(named),
    });
    const [one, other] = [made('bbbbb', ['Service', 'Endpoints']), made('ccccc', ['Service', 'Endpoints'])];
    expect(judged(one, other, made('ddddd', ['Endpoints', 'Service'])).findings).toEqual([]);
    expect(judged(one, other, made('ddddd', ['Endpoints', 'Service'], 'a-stale')).verdict).toBe('fail');
  });

  it('neither fails nor passes by a difference from a lone fresh object, which may be noise', () => {
    const against = (text: string) => {
      const story = new StressStory();
      return story.check(story.trial('scenario', config(text)).trial, story.references(config('1'))).end();
    };
    expect(against('2')).toMatchObject({verdict: 'inconclusive', findings: []});
    expect(against('1').verdict).toBe('pass');
  });

  it('matches generated names as a multiset', () => {
    const against = (actual: Made) => judged(pods('aaaaa', 'bbbbb'), pods('ccccc', 'ddddd'), actual);
    expect(against(pods('eeeee', 'fffff')).verdict).toBe('pass');
    expect(against(pods('eeeee')).rules).toEqual(['path-dependent']);
    expect(against(pods('eeeee', 'fffff', 'ggggg')).rules).toEqual(['duplicate-child']);
  });

  it('is inconclusive if the fresh objects have different children', () => {
    expect(judged(config('1'), {}, config('1')).verdict).toBe('inconclusive');
  });

  it.each([
    ['status.count', [1, 2, 3, 4, 5], 'pass', ['Widget a: status.count']],
    ['status.count', [1, 2, 1, 2, 1], 'fail', []],
    ['status.count', [1, 4, 5, 8, 9], 'fail', []],
    ['spec.count', [1, 2, 3, 4, 5], 'fail', []],
  ])('judges %s that went %j over five updates', (path, values, verdict, residue) => {
    const story = new StressStory();
    const made = (count: number): Made => (path === 'spec.count' ? runner({count}) : {status: {count}});
    const walk = values.map((count) => story.snapshot(story.trial('survey', made(count)).trial));
    story.check(story.trial('scenario', made(7)).trial, story.references(made(1), made(1)), [walk]);
    expect(story.end()).toMatchObject({verdict, residue});
  });
});

describe('matching', () => {
  const seeded = {seed: 1, numRuns: 200};
  const numbers = fc.array(fc.nat(4), {maxLength: 8});
  const sorted = (list: number[]) => list.toSorted((a, b) => a - b);

  it('pairUp uses each item once, and leaves no match unmade', () => {
    const property = fc.property(numbers, numbers, (expected, actual) => {
      const {pairs, missing, extra} = pairUp(expected, actual, (a, b) => ((a - b) % 2 ? Infinity : Math.abs(a - b)));
      expect(sorted([...pairs.map(([a]) => a), ...missing])).toEqual(sorted(expected));
      expect(sorted([...pairs.map(([, b]) => b), ...extra])).toEqual(sorted(actual));
      expect(pairs.filter(([a, b]) => (a - b) % 2)).toEqual([]);
      expect(missing.filter((a) => extra.some((b) => (a - b) % 2 === 0))).toEqual([]);
    });
    fc.assert(property, seeded);
  });

  it('mismatches finds none just when two lists are the same multiset', () => {
    const small = fc.array(fc.nat(2), {maxLength: 3});
    const wrap = (list: number[]) => ({items: list.map((value) => ({name: `n${value % 2}`, value}))});
    const property = fc.property(small, small, (a, b) => {
      expect(mismatches(wrap(a), wrap(b), () => false).length === 0).toBe(sorted(a).join() === sorted(b).join());
      expect(mismatches(wrap(a), wrap(a.toReversed()), () => false)).toEqual([]);
    });
    fc.assert(property, seeded);
  });

  it('mismatches takes no inherited property for a value', () => {
    expect(mismatches({}, {constructor: 'x'}, () => false)).toMatchObject([{expected: undefined, actual: 'x'}]);
  });
});

it('masks the time of day, but not a date that the spec gave', () => {
  const story = new StressStory();
  const made = (purpose: 'reference' | 'scenario', expires: string, second: number) => {
    const {trial, widget} = story.trial(purpose, {'ConfigMap a': {'data.expires': expires, 'data.made': time(second)}});
    widget.set({'spec.expires': time(500), 'status.observedGeneration': 3});
    return trial;
  };
  const references = [1, 1].map((second) => story.snapshot(made('reference', time(500), second)));
  const {findings} = story.check(made('scenario', time(400), 9), references).end();
  expect(findings).toMatchObject([{rule: 'path-dependent', path: 'data.expires', details: []}]);
});

it("skips a trial in which the garbage collector left an earlier target's child", () => {
  const story = new StressStory();
  const references = story.references({'ConfigMap a': {'data.size': '1'}}, {'ConfigMap a': {'data.size': '1'}});
  const stale = {'data.size': '2', 'metadata.ownerReferences': [{kind: 'Widget', name: 'a', uid: 'earlier'}]};
  const report = story.check(story.trial('scenario', {'ConfigMap a': stale}).trial, references).end();
  expect(report).toMatchObject({rules: [], verdict: 'inconclusive', scenarios: [{verdict: 'skipped'}]});
  expect(report.limits.join()).toContain('garbage collector');
});

it.each<[string, string, object, string]>([
  ['a Pod that lacks it', 'Pod a', {team: 'a'}, 'pass'],
  ['a Pod with another value', 'Pod a', {team: 'a', role: 'follower'}, 'fail'],
  ['a Pod that lacks a label that it was made with', 'Pod a', {role: 'leader'}, 'fail'],
  ['another kind that lacks it', 'ConfigMap a', {team: 'a'}, 'fail'],
])('where settled fresh objects gain a label, judges %s', (_, child, labels, verdict) => {
  const story = new StressStory();
  const made = (labels: object) => ({[child]: {'metadata.labels': labels}});
  const references = [1, 2].map(() => {
    const {trial, children} = story.trial('reference', made({team: 'a'}));
    story.snapshot(trial);
    children[0]!.set({'metadata.labels.role': 'leader'});
    return story.snapshot(trial);
  });
  expect(story.check(story.trial('scenario', made(labels)).trial, references).end().verdict).toBe(verdict);
});
