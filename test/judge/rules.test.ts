import {describe, expect, it} from 'vitest';
import {TOOL} from '../../src/model/tool.js';
import {Story, StressStory, time, watching} from './story.js';

type Watch = ReturnType<typeof watching>;

function rulesAfter(act: (watch: Watch) => void) {
  const watch = watching();
  act(watch);
  return watch.story.end().rules;
}

function repeated(count: number, gapMs: number, act: (watch: Watch, turn: number) => void) {
  return rulesAfter((watch) => {
    for (let turn = 0; turn < count; turn++) {
      watch.story.wait(gapMs);
      act(watch, turn);
    }
  });
}

describe('not-converged', () => {
  it.each([
    [30_000, 'fail', ['not-converged']],
    [29_000, 'inconclusive', []],
  ])('judges a generation unobserved for %ims as %s', (ms, verdict, rules) => {
    const {story, widget} = watching();
    widget.set({'spec.size': 2});
    expect(story.wait(ms).end()).toMatchObject({verdict, rules});
  });

  it.each(['gap', 'resumed'] as const)('does not count the time before a %s, once for all kinds', (type) => {
    const verdictAfter = (ms: number) => {
      const {story, widget} = watching();
      widget.set({'spec.size': 2});
      story.wait(29_000);
      for (const resource of ['widgets', 'configmaps'])
        story.say({type, resource, since: story.now - 27_000, reason: ''});
      return story.wait(ms).end().verdict;
    };
    expect([3000, 28_000].map(verdictAfter)).toEqual(['inconclusive', 'fail']);
  });

  it('fires at once on a stall, but not on one that passed', () => {
    const stalled = (status: string) => ({'status.conditions': [{type: 'Stalled', status}]});
    expect(rulesAfter(({widget}) => widget.set(stalled('True')))).toEqual(['not-converged']);
    expect(repeated(2, 100, ({widget}, turn) => widget.set(stalled(turn ? 'False' : 'True')))).toEqual([]);
  });
});

describe('hot-loop', () => {
  const loops: Record<string, (watch: Watch, turn: number) => void> = {
    timestamps: ({widget}, turn) => widget.set({'status.checked': time(turn)}),
    order: ({widget}, turn) => widget.set({'status.hosts': turn % 2 ? ['a', 'b'] : ['b', 'a']}),
    cycles: ({child}, turn) => child.set({'data.mode': `${turn % 2}`}),
    counters: ({widget}, turn) => widget.set({'status.rounds': turn}),
    'no-op writes': ({story}) =>
      story.say({type: 'write', source: 'tap', resource: 'configmaps', name: 'a', code: 200, noop: true, tree: 'w'}),
  };

  it.each(Object.entries(loops))('fires on %s, unless slow or brief', (_, act) => {
    expect(repeated(40, 200, act)).toEqual(['hot-loop']);
    expect(repeated(40, 5000, act)).toEqual([]);
    expect(repeated(4, 200, act)).toEqual([]);
  });

  it('reports a loop once, without the needless writes that it sets off', () => {
    const watch = watching();
    for (let turn = 0; turn < 40; turn++, watch.story.wait(200))
      for (const name of ['order', 'no-op writes']) loops[name]!(watch, turn);
    expect(watch.story.end().findings).toMatchObject([{rule: 'hot-loop', path: 'status.hosts'}]);
  });

  it('does not fire on writes that each answer an input', () => {
    const rules = repeated(40, 200, ({widget, child}, turn) => {
      widget.set({'spec.size': 2 + (turn % 2)});
      child.set({'data.size': `${2 + (turn % 2)}`});
    });
    expect(rules).toEqual([]);
  });
});

describe('field-fight', () => {
  const fight = (rival: string) => (watch: Watch) => {
    watch.child.set({'data.size': '9'}, rival);
    watch.child.set({'data.size': '1'});
  };

  it('names the field, the values and the writers, and stands in for the loop', () => {
    const watch = watching();
    for (let round = 0; round < 10; round++) fight('scaler')({...watch, story: watch.story.wait(500)});
    const {rules, findings} = watch.story.end();
    expect(rules).toEqual(['field-fight']);
    for (const part of ['data.size', '"9"', '"1"', 'scaler', 'controller'])
      expect(findings[0]?.message).toContain(part);
  });

  it("does not fire on a repair or two, or on repairs of the tool's edits", () => {
    expect(repeated(2, 500, fight('scaler'))).toEqual([]);
    expect(repeated(10, 500, fight(TOOL))).toEqual([]);
  });
});

describe('metadata-rollout', () => {
  const label = {'metadata.labels.team': 'a'};

  it("fires when a child's data follows a label on an input", () => {
    const rules = rulesAfter(({story, child}) => {
      story.put('listed', 'input', undefined, 'Secret s', {'data.key': 'x'}).set(label);
      child.set({'data.version': '2'});
    });
    expect(rules).toEqual(['metadata-rollout']);
  });

  it('fires on a child that the controller first made during the watch', () => {
    const story = new Story('watch');
    const widget = story.put('listed', 'target', 'w', 'Widget a', {'spec.size': 1});
    const child = story.put('added', 'child', 'w', 'ConfigMap a', {'data.version': '1'});
    widget.set({'status.observedGeneration': 1});
    story.wait(3000);
    widget.set(label);
    child.set({'data.version': '2'});
    expect(story.wait(3000).end().rules).toEqual(['metadata-rollout']);
  });

  it.each<[string, (watch: Watch) => void, string[]]>([
    ['a change to data', ({child}) => child.set({'data.version': '2'}), ['metadata-rollout']],
    [
      'a replacement',
      ({story, child}) => [child.remove(), story.put('added', 'child', 'w', 'ConfigMap b', {})],
      ['metadata-rollout'],
    ],
    ["the version in an endpoint's reference", ({child}) => child.set({'subsets.targetRef.resourceVersion': '2'}), []],
    ['a version anywhere else', ({child}) => child.set({'data.resourceVersion': '2'}), ['metadata-rollout']],
    ['the label copied down', ({child}) => child.set(label), []],
    ['a new spec', ({widget, child}) => [widget.set({'spec.size': 2}), child.set({'data.size': '2'})], []],
    ['a change much later', ({story, child}) => [story.wait(60_000), child.set({'data.size': '2'})], []],
    [
      'an edit by hand, and its repair',
      ({child}) => [child.set({'data.size': '2'}, 'kubectl-edit'), child.set({'data.size': '1'})],
      [],
    ],
  ])('judges a label followed by %s', (_, act, rules) => {
    expect(rulesAfter((watch) => [watch.widget.set(label), act(watch)])).toEqual(rules);
  });
});

describe('stale-write', () => {
  it('warns when observedGeneration goes back, but not when it skips', () => {
    const observing = (...generations: number[]) =>
      rulesAfter(({widget}) => {
        for (const size of [2, 3, 4]) widget.set({'spec.size': size});
        for (const each of generations) widget.set({'status.observedGeneration': each});
      });
    expect(observing(3, 2, 4)).toEqual(['stale-write']);
    expect(observing(2, 4)).toEqual([]);
  });

  it('warns when a child goes back, unless the spec did too', () => {
    const following = (...sizes: number[]) =>
      rulesAfter(({widget, child}) => {
        for (const size of sizes) widget.set({'spec.size': size});
        for (const size of ['2', '1']) child.set({'data.size': size});
      });
    expect(following(2)).toEqual(['stale-write']);
    expect(following(2, 1)).toEqual([]);
  });

  it('takes the value of a field that has been removed for its default', () => {
    const rules = rulesAfter(({widget, child}) => {
      for (const size of [2, undefined]) widget.set({'spec.size': size});
      for (const size of ['2', '1']) child.set({'data.size': size});
    });
    expect(rules).toEqual([]);
  });
});

it('controller-crashed fires on an exit, but not on a stop', () => {
  expect(rulesAfter(({story}) => story.say({type: 'controller', event: 'exited'}))).toEqual(['controller-crashed']);
  expect(rulesAfter(({story}) => story.say({type: 'controller', event: 'stopped'}))).toEqual([]);
});

it.each([
  'ERROR\tproblem running manager\t{"error": "leader election lost"}',
  'E0101 controllermanager.go:352] "leaderelection lost"',
])('an exit on losing the leader election is inconclusive: %s', (line) => {
  const {story} = watching();
  story.say({type: 'controller', event: 'exited', how: 'exit code 1', output: [line, 'main.main']});
  const reasons = [expect.stringContaining('lost its leader election')];
  expect(story.end()).toMatchObject({verdict: 'inconclusive', rules: [], reasons});
});

it.each([
  [false, ['premature-ready']],
  [true, []],
])("takes a child's change to have followed Ready only if it is timely (late: %s)", (late, rules) => {
  const {story, widget, child} = watching();
  widget.set({'spec.size': 2});
  widget.set({'status.observedGeneration': 2, 'status.conditions': [{type: 'Ready', status: 'True'}]});
  if (late) story.lateSince = story.now - 1000;
  story.wait(1500);
  child.set({'data.size': '2'});
  expect(story.wait(3000).end().rules).toEqual(rules);
});

it.each([20, 5000])('does not call a child stale when the change to the spec is heard of %i ms late', (ms) => {
  const {story, widget, child} = watching();
  widget.set({'spec.size': 2});
  child.set({'data.size': '2'});
  child.set({'data.size': '1'});
  if (ms > 1000) story.lateSince = story.now - 100;
  story.wait(ms);
  widget.set({'spec.size': 1});
  widget.set({'status.observedGeneration': 3});
  expect(story.wait(3000).end().rules).toEqual([]);
});

it('keeps a known heartbeat out of the quiet period, though two beats are heard close together', () => {
  const {story, widget} = watching();
  for (const [second, gap] of [5000, 5000, 5000, 6500, 3500].entries()) {
    story.wait(gap);
    widget.set({'status.beat': time(5 * second)});
  }
  expect(story.wait(100).end()).toMatchObject({verdict: 'pass', rules: []});
});

it.each([
  ['spec.labels.team', ['field-ignored']],
  ['metadata.labels.team', []],
])('where a Pod template has the label too, and %s changes nothing', (field, rules) => {
  const story = new StressStory();
  const {trial, widget} = story.trial('reference', {'Rollout a': {'spec.template.metadata.labels.team': 'a'}});
  widget.set({[field]: 'b'}, TOOL);
  story.say({type: 'field', field, outcome: 'no-effect', values: [], trial});
  expect(story.end().rules).toEqual(rules);
});
