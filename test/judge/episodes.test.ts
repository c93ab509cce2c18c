import {describe, expect, it} from 'vitest';
import type {Write} from '../../src/model/write.js';
import {parseRejection} from '../../src/kube/rejection.js';
import {Story, watching} from './story.js';

const address = {resource: 'configmaps', namespace: 'w', name: 'a'};
const STALE = 'Operation cannot be fulfilled on configmaps "a": the object has been modified; please retry';
const EXISTS = 'configmaps "a" already exists';

function write(story: Story, fields: Partial<Write> = {}, message?: string) {
  const base = {
    source: 'audit',
    user: 'op',
    agent: 'op/v1',
    verb: 'update',
    code: message ? 409 : 200,
    ...address,
    ...fields,
  } as const;
  const rejection = message === undefined ? undefined : parseRejection({code: base.code, message}, base);
  story.wait(10).say({type: 'write', startedAt: story.now - 5, ...base, rejection});
}

function audited(story = new Story('check')) {
  story.say({type: 'source', name: 'audit', coverage: 'exact'});
  return story;
}

describe('causes', () => {
  it.each([
    ['op', 'stale-cache'],
    ['other', 'rival-writer'],
  ])('a Conflict lost to %s is a %s, and a retry recovers it', (user, cause) => {
    const story = audited();
    write(story, {user, sentVersion: '1'});
    write(story, {user: 'bystander', verb: 'patch'});
    write(story, {sentVersion: '1'}, STALE);
    write(story, {sentVersion: '3'});
    expect(story.end().episodes).toMatchObject([{cause, certainty: 'known', outcome: 'recovered', winner: {seq: 3}}]);
  });

  it('finds a winner that is logged after the loser', () => {
    const story = audited();
    write(story, {verb: 'create'}, EXISTS);
    write(story, {verb: 'create', code: 201, user: 'other', startedAt: story.now - 20});
    expect(story.end().episodes).toMatchObject([{cause: 'rival-writer', outcome: 'open'}]);
  });

  it('does not guess', () => {
    const story = audited();
    write(story, {}, STALE);
    expect(story.end().episodes).toMatchObject([{cause: 'unknown'}]);
  });
});

it('lists a create that a quota refused once, however often it was tried', () => {
  const story = audited();
  const create = (name: string, message?: string) => write(story, {verb: 'create', resource: 'pods', name}, message);
  const QUOTA = 'Operation cannot be fulfilled on resourcequotas "q": the object has been modified; please retry';
  for (const name of ['a', 'b', 'a']) {
    create(name, QUOTA);
    create(name);
  }
  expect(story.end().episodes).toMatchObject([{cause: 'quota', count: 3, failed: [{name: 'a'}, {name: 'b'}]}]);
});

it('counts a 409 once, whichever source tells first, and keeps what only the log saw', () => {
  const story = audited();
  write(story, {source: 'logs', namespace: undefined}, STALE);
  write(story, {source: 'tap', user: undefined, id: 'x'}, STALE);
  write(story, {id: 'x'}, STALE);
  write(story, {source: 'events'}, STALE);
  write(story, {source: 'logs'}, EXISTS);
  write(story, {source: 'events'}, EXISTS);
  expect(story.end().counts).toMatchObject({conflicts: 1, alreadyExists: 1});
});

describe('write-stuck', () => {
  const retry = (story: Story, fields: Partial<Write>, message: string, gap: (n: number) => number) => {
    for (let n = 0; n < 12; n++) write(story.wait(gap(n)), fields, message);
    return story;
  };
  const backOff = (n: number) => 10 * 2 ** n;

  it.each([
    ['an invalid create', {verb: 'create', code: 422}, 'invalid', backOff, ['write-stuck']],
    ['a create of what exists, backing off', {verb: 'create'}, EXISTS, backOff, ['write-stuck']],
    ['a create of what exists, at the longest back-off', {verb: 'create'}, EXISTS, () => 1_000_000, ['write-stuck']],
    ['a write to what is gone', {code: 404}, 'not found', backOff, []],
    ['a create in a namespace that is not there', {verb: 'create', code: 404}, 'not found', backOff, ['write-stuck']],
    ['a terminating namespace', {verb: 'create', code: 403}, 'because it is being terminated', backOff, []],
    ['a lease', {resource: 'leases.coordination.k8s.io'}, 'the object has been modified', backOff, []],
  ] as const)('%s', (_, fields, message, gap, rules) => {
    const report = retry(audited(), fields, message, gap).end();
    expect([report.rules, report.verdict]).toEqual([rules, rules.length > 0 ? 'fail' : 'pass']);
  });

  it('only warns of a create that may just make sure, and not even that beside a converged target', () => {
    const [alone, watched] = [audited(), audited(watching().story)].map((story) =>
      retry(story, {verb: 'create'}, EXISTS, () => 5000).end(),
    );
    expect(alone).toMatchObject({verdict: 'pass', findings: [{rule: 'write-stuck', severity: 'warning'}]});
    expect(watched).toMatchObject({verdict: 'pass', findings: []});
  });

  it.each([
    ['that backs off to its end', backOff, 0, {outcome: 'stuck', stillGoing: true}],
    ['that backed off, and stopped', backOff, 3_600_000, {outcome: 'open', stillGoing: false}],
    ['whose back-off has reached a limit', (n: number) => Math.min(backOff(n), 5000), 0, {outcome: 'stuck'}],
    [
      'with one early retry',
      (n: number) => (n === 11 ? 10 : 100 * backOff(n)),
      120_000,
      {outcome: 'stuck', stillGoing: true},
    ],
    ['at a steady rate', () => 5000, 0, {outcome: 'open', stillGoing: true}],
  ])("judges a controller log's 409 %s", (_, gap, quietMs, episode) => {
    const story = retry(new Story('check'), {source: 'logs', verb: undefined}, STALE, gap);
    expect(story.wait(quietMs).end()).toMatchObject({rules: [], episodes: [episode]});
  });

  it('is not forgotten when the evidence runs on', () => {
    expect(retry(audited(), {}, STALE, backOff).wait(600_000).end().rules).toEqual(['write-stuck']);
  });

  it('sees one write in creates that make up a new name each time', () => {
    const story = audited();
    for (let n = 0; n < 10; n++) write(story.wait(500), {verb: 'create', code: 422, name: `a-${n}f`}, 'invalid');
    expect(story.end().rules).toEqual(['write-stuck']);
  });

  it('does not join failures that are hours apart', () => {
    const story = audited();
    for (const hours of [1, 5, 20, 80, 300]) write(story.wait(hours * 3_600_000), {}, STALE);
    expect(story.end().rules).toEqual([]);
  });

  it('is lifted by a success', () => {
    const story = retry(audited(), {}, STALE, backOff);
    write(story);
    expect(story.end()).toMatchObject({rules: [], verdict: 'pass'});
  });
});

it.each([
  [1, ['conflict-terminal'], 'stuck'],
  [2, [], 'superseded'],
])('a 409 that is never retried, with observedGeneration %i of 2', (observed, rules, outcome) => {
  const {story, widget} = watching();
  widget.set({'spec.size': 2});
  write(audited(story), {}, STALE);
  widget.set({'status.observedGeneration': observed, 'status.tried': true});
  expect(story.wait(31_000).end()).toMatchObject({rules, episodes: [{outcome}]});
});

it('finds a burst, and a loop of updates that change nothing, in an audit log', () => {
  const story = audited();
  for (let n = 0; n < 6; n++) write(story, {name: 'b', verb: 'patch'});
  for (let n = 0; n < 10; n++) write(story.wait(500), {sentVersion: '7'});
  expect(story.end()).toMatchObject({
    rules: ['hot-loop'],
    bursts: [{object: {kind: 'ConfigMap', name: 'b'}, changes: 6}],
  });
});

it.each([
  [0, 'fail'],
  [5, 'inconclusive'],
])('a log with one Conflict, against a budget of %i, is %s', (maxConflicts, verdict) => {
  const story = new Story('check', {policy: {maxConflicts}});
  story.say({type: 'source', name: 'logs', coverage: 'lower-bound'});
  write(story, {source: 'logs'}, STALE);
  expect(story.end().verdict).toBe(verdict);
});

it('cannot meet a budget with an audit log that missed what a controller log saw', () => {
  const story = audited(new Story('check', {policy: {maxConflicts: 5}}));
  write(story, {name: 'other'});
  write(story, {source: 'logs'}, STALE);
  expect(story.end().verdict).toBe('inconclusive');
});

it('does not judge writes that a filter kept only as possible winners', () => {
  const story = audited();
  for (let n = 0; n < 10; n++) write(story.wait(500), {sentVersion: '7', background: true} as Partial<Write>);
  expect(story.end().rules).toEqual([]);
});

it.each([
  ['w', 1],
  ['elsewhere', 2],
])("takes a log's 409 in %s for the audit log's only if that is its namespace", (namespace, conflicts) => {
  const story = audited();
  write(story, {}, STALE);
  write(story, {source: 'logs', namespace}, STALE);
  expect(story.end().counts.conflicts).toBe(conflicts);
});

describe('an audit log alone', () => {
  const repeat = (times: number, step: (story: Story, n: number) => void) => {
    const story = audited();
    for (let n = 0; n < times; n++) step(story, n);
    return story.end().findings.map(({rule, severity, clients}) => [rule, severity, clients]);
  };
  const status = {subresource: 'status'};
  const other = {user: 'scaler', agent: 'scaler/v1'};

  it('warns of a loop, but not of a heartbeat or of a status that follows a rollout', () => {
    expect(repeat(150, (story) => write(story.wait(200), status))).toEqual([['hot-loop', 'warning', ['op']]]);
    expect(repeat(150, (story) => write(story.wait(2000), status))).toEqual([]);
    const recreate = (story: Story, n: number) => write(story.wait(200), {verb: n % 2 ? 'delete' : 'create'});
    expect(repeat(150, recreate)).toEqual([['hot-loop', 'warning', ['op']]]);
    const rollout = (story: Story, n: number) => {
      write(story, {resource: 'pods', name: `a-${n}`, verb: 'create', code: 201});
      write(story.wait(200), status);
    };
    expect(repeat(150, rollout)).toEqual([]);
  });

  it('does not let a fight over one object hide a loop on another', () => {
    const found = repeat(150, (story, n) => {
      write(story, n % 2 ? other : {});
      write(story.wait(200), {...status, name: 'b'});
    });
    expect(found.map(([rule]) => rule)).toEqual(['field-fight', 'hot-loop']);
  });

  it('warns of two writers that answer each other, but not of a spec and its status, or of two timers', () => {
    const turns = (second: Partial<Write>, replyMs: number) =>
      repeat(20, (story) => {
        write(story.wait(15_000), other);
        write(story.wait(replyMs), second);
      });
    expect(turns({}, 50)).toEqual([['field-fight', 'warning', ['op', 'scaler']]]);
    expect(turns(status, 50)).toEqual([]);
    expect(turns({}, 15_000)).toEqual([]);
  });
});

it.each([
  ['resourcequota-controller', 'unknown'],
  ['replicaset-controller', 'quota'],
])("takes %s's logged Conflict on a quota as %s", (agent, cause) => {
  const story = new Story('check');
  write(story, {source: 'logs', agent, resource: 'resourcequotas'}, STALE.replace('configmaps', 'resourcequotas'));
  expect(story.end().episodes).toMatchObject([{cause}]);
});
