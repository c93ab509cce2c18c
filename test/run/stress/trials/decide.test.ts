import fc from 'fast-check';
import {describe, expect, it} from 'vitest';
import {play, POLL, QUIET, RECHECK, TIMEOUT, type Moment, type Story} from './wait-story.js';

const secondLook = {recheckMs: RECHECK};
const rightAt = (at: number): Story['writes'] => [[at, true]];
const everySecond = (right: boolean): Story['writes'] => Array.from({length: 200}, (_, n) => [1000 * n, right]);
const endOf = (story: Story) => play(story).at(-1)!;
const timesOf = (story: Story, what: Moment['next']['do']) =>
  play(story).flatMap(({at, next}) => (next.do === what ? at : []));
const firstTime = (story: Story, flag: 'sendProbe' | 'freeTurn' | 'isSuspect') =>
  play(story).find((moment) => moment[flag])?.at;

/** Each row has the story, its verdict and when that is due. The watch is confirmed then, so it comes one poll later. */
function verdicts(rows: Record<string, [Story, object, number]>) {
  it.for(Object.entries(rows))('%s', ([, [story, verdict, dueAt]]) => {
    expect(endOf(story)).toMatchObject({next: verdict, at: dueAt + POLL});
  });
}

const pass = {do: 'pass', lateMs: undefined};
const fail = {do: 'fail', failedSecondLook: false};
const noVerdict = (reason: string) => ({do: 'give-up', reason});

describe('a known fault of Kubernetes', () => {
  const stuck: Story = {state: {isKnownFault: true}, rules: secondLook};
  verdicts({
    'fails at the timeout, with no second look': [stuck, fail, TIMEOUT],
    'needs no excuse': [{...stuck, excuses: {applicationWait: 'it could not connect'}}, fail, TIMEOUT],
    'passes if the controller mends it in time': [{...stuck, writes: rightAt(20_000)}, pass, 20_000 + QUIET],
  });
});

describe('a right state', () => {
  verdicts({
    'passes after the quiet period': [{writes: rightAt(500)}, pass, 500 + QUIET],
    'waits out the timeout for a false assertion': [
      {writes: rightAt(500), state: {hasUnmetAssertion: true}},
      pass,
      TIMEOUT,
    ],
    'starts its quiet period again at each write': [
      {
        writes: [
          [500, true],
          [2000, true],
        ],
      },
      pass,
      2000 + QUIET,
    ],
    'fails if it turns wrong in its quiet period': [
      {
        writes: [
          [500, true],
          [2000, false],
        ],
      },
      fail,
      TIMEOUT,
    ],
    'fails if the writes never stop': [{writes: everySecond(true)}, {...fail, settled: false}, TIMEOUT],
  });

  it('passes at once if it only has to be reached', () => {
    expect(endOf({writes: rightAt(500), rules: {mustSettle: false}})).toMatchObject({next: pass, at: 500});
  });

  it('frees its turn while it settles, but not if its next step follows at once', () => {
    expect(firstTime({writes: rightAt(500)}, 'freeTurn')).toBe(500);
    expect(firstTime({writes: rightAt(500), rules: {mustSettle: false}}, 'freeTurn')).toBeUndefined();
  });
});

describe('a wrong state', () => {
  verdicts({
    'fails only after the whole timeout': [{}, fail, TIMEOUT],
    'gets one more quiet period if it is still changing': [{writes: everySecond(false)}, fail, TIMEOUT + QUIET],
    'fails at a shortened timeout if it is quiet': [{rules: {timeoutMs: 4000, ...secondLook}}, fail, 4000],
    'gets the whole timeout, though that was shortened, if it is still changing': [
      {rules: {timeoutMs: 4000}, writes: everySecond(false)},
      fail,
      TIMEOUT + QUIET,
    ],
    'does not fail while more fresh objects are being made': [{confirmMs: 50_000}, fail, QUIET + 50_000],
    'is timed from when the controller came back': [{controllerDown: [1000, 50_000]}, fail, 50_000 + TIMEOUT],
  });

  it('frees its turn once it is quiet, and is a suspect after three quiet periods', () => {
    expect([firstTime({}, 'freeTurn'), firstTime({}, 'isSuspect')]).toEqual([QUIET, 3 * QUIET + POLL]);
  });

  it('is checked against more fresh objects each time that it goes quiet', () => {
    expect(timesOf({confirmMs: 500, writes: [[9000, false]]}, 'confirm-difference')).toEqual([QUIET, 9000 + QUIET]);
  });

  it('is checked later while its status says that it is unfinished', () => {
    expect(timesOf({confirmMs: 500, state: {isUnfinished: true}}, 'confirm-difference')).toEqual([3 * QUIET + POLL]);
  });
});

describe('the second look', () => {
  verdicts({
    'fails what is still wrong': [{rules: secondLook}, {do: 'fail', failedSecondLook: true}, RECHECK],
    'passes what healed late, and says how late': [
      {rules: secondLook, writes: rightAt(45_000)},
      {do: 'pass', lateMs: 45_000},
      45_000 + QUIET,
    ],
    'is not needed for what healed just in time': [
      {rules: secondLook, writes: rightAt(TIMEOUT - 500)},
      pass,
      TIMEOUT - 500 + QUIET,
    ],
    'is skipped for a symptom that has failed one': [{rules: secondLook, state: {isKnownSymptom: true}}, fail, TIMEOUT],
    'is skipped for what the judge will not blame': [{rules: secondLook, state: {isInconclusive: true}}, fail, TIMEOUT],
  });

  it('is announced once, at the timeout', () => {
    expect(timesOf({rules: secondLook}, 'look-again')).toEqual([TIMEOUT + POLL]);
  });

  it('needs a probe object from after the timeout', () => {
    const sent = play({rules: secondLook}).flatMap(({at, sendProbe}) => (sendProbe ? at : []));
    expect(sent).toEqual([TIMEOUT - QUIET, TIMEOUT + 2 * POLL]);
  });
});

describe('a backlog', () => {
  verdicts({
    'delays a pass until the controller has got to a later object': [
      {writes: rightAt(500), probeMs: 10_000},
      pass,
      500 + 10_000 + QUIET / 2,
    ],
    'does not delay a trial whose status shows that its last step was seen': [
      {writes: rightAt(500), probeMs: 10_000, trial: {showsLastStepSeen: true}},
      pass,
      500 + QUIET,
    ],
    'delays a failure too': [{probeMs: 10_000}, fail, TIMEOUT - QUIET + 10_000 + QUIET / 2],
    'does not count towards being late': [
      {rules: secondLook, writes: rightAt(45_000), congested: [0, 20_000]},
      pass,
      45_000 + QUIET,
    ],
  });

  it('keeps a quiet trial in its turn for half of the timeout', () => {
    expect(firstTime({congested: [0, Infinity]}, 'freeTurn')).toBe(TIMEOUT / 2 + POLL);
  });
});

describe('an outage of the watch', () => {
  verdicts({
    'starts the timeout again': [{watchDown: [[10_000, 20_000]]}, fail, 20_000 + TIMEOUT],
    'holds up a pass until it ends': [
      {writes: rightAt(500), watchDown: [[1000, 9000]]},
      pass,
      9000 + QUIET / 4 + QUIET / 2,
    ],
    'leaves no verdict if it lasts': [{watchDown: [[0, Infinity]]}, noVerdict('watch-down'), TIMEOUT + QUIET],
  });

  it('leaves no verdict if it keeps coming back', () => {
    const watchDown = Array.from({length: 20}, (_, n): [number, number] => [25_000 * n, 25_000 * n + 1000]);
    expect(endOf({watchDown})).toMatchObject({next: noVerdict('watch-down'), at: 126_000});
  });
});

describe('a controller that reacts to nothing', () => {
  const hung = {probeMs: Infinity, hasTap: true};
  const unansweredAt = TIMEOUT - QUIET + TIMEOUT;

  it('has hung if it used to react, and the trial gets no verdict', () => {
    expect(endOf(hung)).toMatchObject({next: noVerdict('controller-hung'), at: unansweredAt});
  });

  verdicts({
    'fails the trial if there is no tap to show a hang': [{probeMs: Infinity}, fail, unansweredAt],
    'fails a fresh object that it has written for': [{...hung, trial: {isScenario: false}}, fail, unansweredAt],
    'gets no probe object if it has never reacted': [{...hung, neverReacted: true}, fail, TIMEOUT],
  });
});

describe('a tentative wait', () => {
  const rules = {tentative: true, ...secondLook};
  verdicts({
    'passes like any other': [{rules, writes: rightAt(500)}, pass, 500 + QUIET],
    'gets no second look': [{rules}, fail, TIMEOUT],
    'looks for no excuse': [{rules, excuses: {writeRefused: true}}, fail, TIMEOUT],
    'reports no hang': [{rules, probeMs: Infinity, hasTap: true}, fail, 2 * TIMEOUT - QUIET],
  });
});

describe('a wrong state with another cause', () => {
  const excuses = {writeRefused: true, invalidValue: true, applicationWait: 'it could not connect'};
  verdicts({
    'is put down to a write that the tap refused, first': [{excuses}, noVerdict('write-refused'), TIMEOUT],
    'or else to an invalid value': [{excuses: {...excuses, writeRefused: false}}, noVerdict('invalid-value'), TIMEOUT],
    'or else to the application, with no second look': [
      {excuses: {applicationWait: 'it could not connect'}, rules: secondLook},
      {...noVerdict('waits-for-application'), evidence: 'it could not connect'},
      TIMEOUT,
    ],
    'still fails a fresh object with an invalid value': [
      {excuses: {invalidValue: true}, trial: {isScenario: false}},
      fail,
      TIMEOUT,
    ],
  });

  it('ends as soon as it is quiet, if the controller has declined the update', () => {
    expect(endOf({state: {declined: 'cannot scale down'}})).toMatchObject({
      next: {...noVerdict('update-declined'), evidence: 'cannot scale down'},
      at: QUIET,
    });
  });
});

describe('in any story', () => {
  const time = fc.oneof(fc.nat(5000), fc.nat(100_000));
  const span = fc.tuple(time, time).map(([from, length]): [number, number] => [from, from + length]);
  const optional = <Value>(value: fc.Arbitrary<Value>) => fc.option(value, {nil: undefined, freq: 2});
  const stories = fc.record({
    rules: fc.record({
      timeoutMs: fc.constantFrom(TIMEOUT, TIMEOUT, 4000, 0),
      recheckMs: optional(fc.constant(RECHECK)),
      mustSettle: fc.boolean(),
      tentative: fc.boolean(),
    }),
    writes: fc.array(fc.tuple(time, fc.boolean())).map((writes) => writes.sort(([a], [b]) => a - b)),
    probeMs: time,
    confirmMs: optional(time),
    watchDown: fc.array(span, {maxLength: 1}),
    controllerDown: optional(span),
    congested: optional(span),
    hasTap: fc.boolean(),
    trial: fc.record({isScenario: fc.boolean(), showsLastStepSeen: fc.boolean()}),
    state: fc.record({isUnfinished: fc.boolean(), isKnownSymptom: fc.boolean()}),
  });
  type Drawn = typeof stories extends fc.Arbitrary<infer Value> ? Value : never;

  /** Checks the stories that end with this verdict, under these rules. */
  function whenever(
    verdict: 'pass' | 'fail',
    rules: Story['rules'],
    check: (story: Drawn, end: Moment, before?: Moment) => void,
  ) {
    const property = fc.property(stories, (story) => {
      const moments = play({...story, rules: {...story.rules, ...rules}});
      fc.pre(moments.at(-1)?.next.do === verdict);
      check(story, moments.at(-1)!, moments.at(-2));
    });
    fc.assert(property, {seed: 1, numRuns: 200});
  }

  it('only what is right, and can be seen, passes', () => {
    whenever('pass', {}, (_, end) => expect(end).toMatchObject({isRight: true, isVisible: true}));
  });

  it('what must settle passes only after a quiet period, on a watch that has just been confirmed', () => {
    whenever('pass', {mustSettle: true}, ({writes}, end, before) => {
      expect(writes.filter(([at]) => at > end.at - QUIET && at <= end.at)).toEqual([]);
      expect(before?.next.do).toBe('confirm-watch');
    });
  });

  it('nothing fails before its timeout, or on a watch that is down or unconfirmed', () => {
    whenever('fail', {}, ({rules}, end, before) => {
      expect(end.at).toBeGreaterThanOrEqual(rules.timeoutMs);
      expect([end.isVisible, before?.next.do]).toEqual([true, 'confirm-watch']);
    });
  });

  it('a new symptom fails only after its second look', () => {
    const property = fc.property(stories, ({writes, watchDown, probeMs, confirmMs, controllerDown}) => {
      const wrong = writes.map(([at]): [number, boolean] => [at, false]);
      const end = endOf({rules: secondLook, writes: wrong, watchDown, probeMs, confirmMs, controllerDown});
      fc.pre(end.next.do === 'fail');
      expect(end.at).toBeGreaterThanOrEqual(RECHECK);
    });
    fc.assert(property, {seed: 1, numRuns: 100});
  });

  it('the wait ends', () => {
    const property = fc.property(stories, (story) => ['pass', 'fail', 'give-up'].includes(endOf(story).next.do));
    fc.assert(property, {seed: 1, numRuns: 200});
  });
});

describe('a fresh object with fewer children than the first', () => {
  // It gets its defaults after 3s in the queue, and its children after another 3s.
  const backlog: Story = {
    writes: [
      [3000, true],
      [6000, true],
    ],
    probeMs: 3000,
    trial: {showsLastStepSeen: true},
  };

  it.for([true, false])(
    'is not healthy until the controller has got past its last change (settling: %s)',
    (mustSettle) => {
      const story = {...backlog, rules: {mustSettle}};
      expect(endOf(story).at).toBeLessThan(6000);
      const end = endOf({...story, trial: {...story.trial, mayBeHalfMade: true}});
      expect(end.next.do).toBe('pass');
      expect(end.at).toBeGreaterThan(6000 + QUIET);
    },
  );
});
