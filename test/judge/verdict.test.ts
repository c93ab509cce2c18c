import {describe, expect, it} from 'vitest';
import {TOOL} from '../../src/model/tool.js';
import {Story, StressStory, time, watching} from './story.js';

describe('a watch', () => {
  it('passes an idle object that has converged, once the history is whole', () => {
    const {story} = watching();
    expect(story.judge.report().verdict).toBe('inconclusive');
    expect(story.end()).toMatchObject({verdict: 'pass', counts: {conflicts: null, alreadyExists: null}});
  });

  it('is inconclusive with no match, no controller, or no sight at the end', () => {
    expect(new Story('watch').end().reasons[0]).toContain('Nothing matched');
    const unattended = new Story('watch');
    unattended.put('listed', 'target', 'w', 'Widget a', {'spec.size': 1});
    expect(unattended.wait(60_000).end().reasons[0]).toContain('no sign of a controller');
    const {story} = watching();
    story.say({type: 'gap', resource: 'widgets', since: story.now, reason: 'down', open: true});
    expect(story.wait(5000).end().verdict).toBe('inconclusive');
  });

  it('passes just after an outage that lost nothing', () => {
    const {story} = watching();
    story.say({type: 'resumed', resource: 'widgets', since: story.now - 2500});
    expect(story.end().verdict).toBe('pass');
  });

  const READY = {'status.conditions': [{type: 'Ready', status: 'True'}]};
  it.each([
    ['a new spec that was observed', {}, {'spec.size': 2, 'status.observedGeneration': 2}, 'pass'],
    ['a new spec that was not', {}, {'spec.size': 2}, 'inconclusive'],
    ['a new spec and a status of unknown age', {status: {}}, {'spec.size': 2, ...READY}, 'inconclusive'],
  ])('judges %s, in the list after a gap', (_, before, after, verdict) => {
    const {story, widget} = watching();
    widget.set(before);
    story.say({type: 'gap', resource: 'widgets', since: story.now, reason: '410'});
    story.lateSince = story.now;
    widget.set(after);
    expect(story.wait(3000).end().verdict).toBe(verdict);
  });

  it.each([
    ['in the list after a gap', true, {}, 'pass'],
    ['in that list, with a later spec', true, {'metadata.generation': 2}, 'inconclusive'],
    [
      'in that list, with a later spec that was observed',
      true,
      {'metadata.generation': 2, 'status.observedGeneration': 2},
      'pass',
    ],
    ['after that list', false, {}, 'inconclusive'],
  ])('judges a target that is added with a status %s', (_, late, more, verdict) => {
    const story = new Story('watch');
    story.say({type: 'gap', resource: 'widgets', since: story.now, reason: '410'});
    if (late) story.lateSince = story.now;
    story.put('added', 'target', 'w', 'Widget a', {'spec.size': 1, ...READY, ...more});
    expect(story.wait(3000).end().verdict).toBe(verdict);
  });

  it.each([
    ['before', -500, 'inconclusive'],
    ['after', 500, 'pass'],
  ])("judges a child's late change, from an outage that began %s the spec changed", (_, ms, verdict) => {
    const story = new Story('watch');
    const widget = story.put('listed', 'target', 'w', 'Widget a', {'spec.size': 1, ...READY});
    const child = story.put('listed', 'child', 'w', 'ConfigMap a', {'data.size': '1'});
    story.wait(3000);
    widget.set({'spec.size': 2});
    story.lateSince = story.now + ms;
    story.wait(5000);
    child.set({'data.size': '2'});
    expect(story.wait(3000).end().verdict).toBe(verdict);
  });

  it('gives a --with input a row', () => {
    const {story} = watching();
    story.put('listed', 'input', undefined, 'Secret s', {'data.key': 'x'}).set({'data.key': 'y'});
    story.put('listed', 'input', undefined, 'Secret idle', {});
    expect(story.end().objects.filter(({role}) => role === 'input')).toMatchObject([
      {object: {name: 's'}, changes: 1},
      {object: {name: 'idle'}, changes: 0},
    ]);
  });

  it("counts a 409 once however many sources saw it, and never the tool's", () => {
    const {story} = watching({policy: {maxConflicts: 0}});
    story.say({type: 'source', name: 'tap', coverage: 'exact'});
    const write = {
      type: 'write',
      resource: 'widgets',
      code: 409,
      rejection: {reason: 'Conflict', message: ''},
    } as const;
    story.say({...write, source: 'tap', id: '1'});
    story.say({...write, source: 'audit', id: '1'});
    story.say({...write, source: 'audit', id: '2', agent: `${TOOL}/1.0`});
    expect(story.end()).toMatchObject({verdict: 'fail', counts: {conflicts: 1, alreadyExists: 0}});
  });

  it.each([
    [{}, 'pass'],
    [{strict: true}, 'fail'],
    [{failOn: ['stale-write']}, 'fail'],
    [{strict: true, allow: ['stale-write']}, 'pass'],
  ])('judges a warning under %j as %s', (policy, verdict) => {
    const {story, widget} = watching({policy});
    widget.set({'spec.size': 2});
    for (const each of [2, 1, 2]) widget.set({'status.observedGeneration': each});
    expect(story.wait(3000).end()).toMatchObject({verdict, rules: ['stale-write']});
  });

  it.each([
    [2, 'pass'],
    [1, 'inconclusive'],
  ])('with a loop allowed, judges generation %i of 2 as %s', (observed, verdict) => {
    const {story, widget} = watching({policy: {allow: ['hot-loop']}});
    widget.set({'spec.size': 2});
    for (let turn = 0; turn < 30; turn++) {
      story.wait(200);
      widget.set({status: {observedGeneration: observed, checked: time(turn)}});
    }
    expect(story.end()).toMatchObject({verdict, rules: ['hot-loop']});
  });
});

describe('a burst', () => {
  function patched(count: number, gapMs: number) {
    const {story, widget} = watching();
    for (let turn = 0; turn < count; turn++) {
      story.wait(gapMs);
      widget.set({'spec.size': turn + 2});
    }
    story.wait(300);
    widget.set({'status.observedGeneration': count + 1});
    return story.wait(3000).end();
  }

  it('is logged with the generations skipped, and not faulted', () => {
    expect(patched(10, 50)).toMatchObject({
      verdict: 'pass',
      bursts: [{changes: 11, generations: 10, generationsSkipped: 9, classes: {spec: 10, status: 1}, settledMs: 300}],
    });
  });

  it('is not made of few changes, or of slow ones', () => {
    expect(patched(3, 50).bursts).toEqual([]);
    expect(patched(10, 1000).bursts).toEqual([]);
  });
});

describe('a stress run', () => {
  const made = {'ConfigMap a': {data: {size: '1', mode: 'a'}}};

  it('is inconclusive if no trial ran, or a trial never saw its object', () => {
    expect(new StressStory().end().verdict).toBe('inconclusive');
    const story = new StressStory();
    expect(story.check(story.open('scenario'), []).end().verdict).toBe('inconclusive');
  });

  it.each([
    ['configmaps', -1, 'inconclusive'],
    ['configmaps', 1, 'pass'],
    ['pods', -1, 'pass'],
  ])('judges a gap in %s that began %ims after the check as %s', (resource, offset, verdict) => {
    const story = new StressStory();
    story.check(story.trial('scenario', made).trial, story.references(made, made));
    const since = story.now + offset;
    story.wait(1000).say({type: 'gap', resource, since, reason: 'expired'});
    expect(story.end().verdict).toBe(verdict);
  });

  function allowedFight(size: string) {
    const story = new StressStory({policy: {allow: ['field-fight']}});
    const {trial, children} = story.trial('scenario', {'ConfigMap a': {data: {size, mode: 'a'}}});
    for (let round = 0; round < 4; round++) {
      children[0]?.set({'data.mode': 'b'}, 'rival');
      children[0]?.set({'data.mode': 'a'});
    }
    return {story, trial};
  }

  it('does not let an allowed fight hide a stale field', () => {
    const {story, trial} = allowedFight('9');
    const report = story.check(trial, story.references(made, made)).end();
    expect(report).toMatchObject({verdict: 'fail', rules: ['path-dependent', 'field-fight']});
  });

  it('does not let an allowed fight pass an abandoned trial', () => {
    const {story, trial} = allowedFight('1');
    story.say({type: 'trial-end', trial, abandoned: 'The server went away.'});
    expect(story.end()).toMatchObject({verdict: 'inconclusive', rules: ['field-fight']});
  });
});

it.each([
  ['Bound', 'pass'],
  ['Pending', 'inconclusive'],
])('lets a %s claim speak for a target whose status has no sign of health: %s', (phase, verdict) => {
  const story = new Story('watch');
  story.put('listed', 'target', 'w', 'Widget a', {'status.observedGeneration': 1});
  story.put('listed', 'child', 'w', 'PersistentVolumeClaim a', {'status.phase': phase});
  expect(story.wait(3000).end().verdict).toBe(verdict);
});
