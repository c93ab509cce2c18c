import {describe, expect, it} from 'vitest';
import {expressionProblem} from '../../src/judge/expressions.js';
import {TOOL} from '../../src/model/tool.js';
import {Story, StressStory, watching, type Made} from './story.js';

const SIZED = "children.exists(c, c.kind == 'ConfigMap' && int(c.data.size) == self.spec.size)";
const expecting = (...rules: string[]) => ({expect: rules.map((rule) => ({rule}))});
const because = (text: string) => ({verdict: 'inconclusive', rules: [], reasons: [expect.stringContaining(text)]});
const PASS = {verdict: 'pass', rules: []};
const FAIL = {verdict: 'fail', rules: ['expectation-failed']};

describe('expressions', () => {
  function judged(rule: string) {
    const story = new Story('watch', expecting(rule));
    const spec = {size: 2, ratio: 0.5, name: 'web-1', ports: [80, 443], constructor: 'x'};
    story.put('listed', 'target', 'w', 'Widget a', {spec, 'status.observedGeneration': 1});
    story.put('listed', 'child', 'w', 'ConfigMap a', {'data.size': '2', 'data.url': 'db://<redacted:0f>@host'});
    story.put('listed', 'child', 'w', 'Secret copy', {'data.key': '<redacted:0a>', 'data.other': '<redacted:0b>'});
    story.put('listed', 'input', undefined, 'Secret s', {'data.key': '<redacted:0a>'});
    return story.wait(30_000).end();
  }

  it.each([
    SIZED,
    "{'size': self.spec.size} == {'size': 2.0} && [self.spec.name, 1] != ['other', '1'] && 'size' in self.spec",
    "inputs[0].data != {'other': 'x'} && inputs[0].data == {'key': children[1].data.key} && 2 in ['x', self.spec.size]",
    'self.spec.size * 2 + 1 == 5 && self.spec.size % 2 == 0 && 5 / self.spec.size == 2',
    'self.spec.size * self.spec.ratio == 1.0 && self.spec.size > self.spec.ratio && self.spec.size == 2.0',
    'has(self.spec.size) && !has(self.spec.note) && !has(self.spec.toString)',
    "self.spec.?note.orValue('none') == 'none' && self.spec.constructor == 'x'",
    'size(children) == 2 && self.spec.ports.all(p, p >= 80) && 443 in self.spec.ports && self.spec.ports == [80, 443]',
    "self.spec.name.startsWith('web') && self.spec.name.matches('-[0-9]$') && self.spec.name.split('-')[1] == '1'",
    "self.spec.name.replace('-', '.') == 'web.1' && self.spec.name.charAt(0) == 'w' && string(self.spec.size) == '2'",
    "children.exists(c, c.kind == 'Secret' && has(c.data.key) && 'other' in c.data)",
    "children.exists(c, c.kind == 'Secret' && c.data.key == inputs[0].data.key && c.data.other != c.data.key)",
  ])('%s passes, and its negation fails', (rule) => {
    expect(expressionProblem(rule)).toBeUndefined();
    expect(judged(rule)).toMatchObject(PASS);
    expect(judged(`!(${rule})`)).toMatchObject(FAIL);
  });

  it.each([
    ['self.spec.sise == 2', 'No such key: sise. Fix the name'],
    ['self.spec.ports[2] == 1', 'index out of bounds'],
    ['self.spec.size', 'not true or false'],
    ['self.spec.name > 1', 'int() and string()'],
    ['children.exists(c, c.kind == "ConfigMap" && c.data.size == self.spec.size)', 'string == int'],
    ['self.spec.size != "2"', 'string == int'],
    ['inputs[0].data.key == "cGFzcw=="', 'redacted'],
    ['inputs[0].data.key != ""', 'redacted'],
    ['inputs[0].data.key in ["a"]', 'redacted'],
    ['inputs[0].data == {"key": "x"}', 'redacted'],
    ['inputs[0].data != {"key": "x"}', 'redacted'],
    ['[[inputs[0].data.key]] != [["x"]]', 'redacted'],
    ['inputs.exists(i, i.data in [{"key": "x"}])', 'redacted'],
    ['"x" in inputs.map(i, i.data.key)', 'redacted'],
    ['inputs[0].data.key in {"x": 1}', 'redacted'],
    ['inputs[0].data.key != 5', 'redacted'],
    ['{"size": children[0].data.size} == {"size": self.spec.size}', 'string == int'],
    ['self.spec.ports != ["80", "443"]', 'string == int'],
    ['self.spec.size in ["1", "2"]', 'string == int'],
    ['size(inputs[0].data.key) > 8', 'redacted'],
    ['children.exists(c, c.kind == "ConfigMap" && c.data.url.contains("secret"))', 'redacted'],
    ['self.spec.size ==', 'Unexpected token'],
  ])('%s is inconclusive, and says why', (rule, why) => {
    expect(judged(rule)).toMatchObject(because(why));
  });

  it.each([
    ['slef.spec.size == 1', 'Unknown variable: slef (the variables are self, children and inputs)'],
    ['self.spec.size = 1', 'Unexpected character'],
    ['self.spec.name.shout()', 'shout'],
    ['size(children)', 'must give true or false'],
    ['has(children[0].spec)', '.?field.hasValue()'],
  ])('%s is refused before the run', (rule, problem) => {
    expect(expressionProblem(rule)).toContain(problem);
  });
});

describe('in a watch', () => {
  function resized(settings: Parameters<typeof watching>[0] = expecting(SIZED)) {
    const watch = watching(settings);
    watch.widget.set({'spec.size': 2});
    watch.widget.set({'status.observedGeneration': 2});
    return watch;
  }

  it('gives one finding for each false assertion, with its message and values', () => {
    const {story, widget} = resized({
      expect: [{rule: SIZED, message: 'the size is copied'}, {rule: 'size(children) == 1'}, {rule: 'size(inputs) > 0'}],
    });
    story.wait(3000);
    widget.set({'spec.size': 3});
    widget.set({'status.observedGeneration': 3});
    expect(story.wait(30_000).end().findings).toMatchObject([
      {
        object: {kind: 'Widget', name: 'a'},
        message: 'expected, but not true: the size is copied',
        details: [`rule: ${SIZED}`, 'self.spec.size is 3', 'ConfigMap a: data.size is "1"', 'children: ConfigMap a'],
      },
      {message: 'expected, but not true: size(inputs) > 0', details: ['inputs: none']},
    ]);
  });

  it('remembers a settled state that a later spec replaced, but not one that was only passed through', () => {
    const revertedAfter = (ms: number) => {
      const {story, widget} = resized();
      story.wait(ms);
      widget.set({'spec.size': 1});
      widget.set({'status.observedGeneration': 3});
      return story.wait(3000).end();
    };
    expect(revertedAfter(30_000)).toMatchObject(FAIL);
    expect(revertedAfter(3000)).toMatchObject(PASS);
    expect(revertedAfter(3000).limits).toContainEqual(expect.stringContaining('a new input came before'));
    expect(revertedAfter(500)).toMatchObject(PASS);
  });

  it.each([
    [10_000, PASS],
    [40_000, FAIL],
  ])('judges a child that is put right after %ims', (ms, report) => {
    const {story, child} = resized();
    story.wait(ms);
    child.set({'data.size': '2'});
    expect(story.wait(3000).end()).toMatchObject(report);
  });

  it('is inconclusive if it ends before a false assertion has had the timeout', () => {
    expect(resized().story.wait(29_000).end()).toMatchObject(because('had not yet had 30s'));
  });

  it('keeps --until-converged waiting until the assertion is true', () => {
    const {story, child} = resized();
    expect(story.judge.converged(story.wait(10_000).now)).toBe(false);
    child.set({'data.size': '2'});
    expect(story.judge.converged(story.wait(2100).now)).toBe(true);
    expect(story.end()).toMatchObject(PASS);
  });

  it('keeps --until-converged waiting for no longer than the timeout', () => {
    const {story} = resized();
    expect([29_900, 100].map((ms) => story.judge.converged(story.wait(ms).now))).toEqual([false, true]);
    expect(story.end()).toMatchObject(FAIL);
  });

  it('gives a drifted child the whole timeout', () => {
    const drifted = (ms: number, repaired: boolean) => {
      const {story, child} = watching(expecting(SIZED));
      child.set({'data.size': '9'}, 'someone');
      story.wait(ms);
      if (repaired) child.set({'data.size': '1'});
      return story.wait(3000).end();
    };
    expect(drifted(10_000, true)).toMatchObject(PASS);
    expect(drifted(10_000, false)).toMatchObject(because('Watch for longer'));
    expect(drifted(40_000, false)).toMatchObject(FAIL);
  });

  it('does not judge an object that is being deleted', () => {
    const {story, widget, child} = watching(expecting(SIZED));
    widget.set({'metadata.deletionTimestamp': '2025-01-01T00:00:00Z'});
    child.remove();
    story.wait(5000);
    widget.remove();
    expect(story.wait(3000).end()).toMatchObject(PASS);
  });

  it('does not judge a first list that is not complete', () => {
    const story = new Story('watch', expecting(SIZED)).wait(3000);
    const widget = story.put('listed', 'target', 'w', 'Widget a', {'spec.size': 1, 'status.observedGeneration': 1});
    widget.set({'spec.size': 2});
    story.put('listed', 'child', 'w', 'ConfigMap a', {'data.size': '2'});
    widget.set({'status.observedGeneration': 2});
    expect(story.wait(3000).end()).toMatchObject(PASS);
  });

  it('does not judge what it saw while a watch was down', () => {
    const {story, widget} = resized();
    const since = story.now;
    story.wait(5000);
    widget.set({'spec.size': 1});
    widget.set({'status.observedGeneration': 3});
    story.say({type: 'gap', resource: 'configmaps', since, reason: ''});
    expect(story.wait(3000).end()).toMatchObject(PASS);
  });

  it('keeps --until converged waiting for a child that is still starting', () => {
    const convergedWith = (settings: Parameters<typeof watching>[0]) => {
      const {story, child} = resized(settings);
      child.set({'status.phase': 'Pending'});
      return story.judge.converged(story.wait(3000).now);
    };
    expect([convergedWith({}), convergedWith(expecting(SIZED))]).toEqual([false, false]);
  });

  it('is inconclusive if a child is still starting at the end', () => {
    const {story, child} = resized();
    child.set({'status.phase': 'Pending'});
    expect(story.wait(3000).end()).toMatchObject(because('waiting for ConfigMap a'));
  });
});

it.each([
  [[], 'inconclusive', 'reasons'],
  [['expectation-failed'], 'pass', 'limits'],
] as const)('says that it was never evaluated on logs alone (allowed: %j)', (allow, verdict, where) => {
  const story = new Story('check', {...expecting(SIZED), policy: {allow: [...allow]}});
  story.say({type: 'write', source: 'audit', resource: 'configmaps', name: 'a', verb: 'update', code: 200});
  const report = story.end();
  expect(report.verdict).toBe(verdict);
  expect(report[where]).toContainEqual(expect.stringContaining('was never evaluated'));
});

describe('in stress', () => {
  const sized = (size: string): Made => ({'ConfigMap a': {'data.size': size}});

  function fresh(story: StressStory, made: Made, spec = {}) {
    const trial = story.trial('reference', made);
    trial.widget.set(spec, TOOL);
    trial.widget.set({'status.observedGeneration': 2 + Object.keys(spec).length, 'status.seen': true});
    story.wait(3000).say({type: 'check', trial: trial.trial, expected: {state: 'healthy'}, waitedMs: 0, rested: true});
    return trial;
  }

  function finish(story: StressStory, made: Made, quietMs = 3000) {
    const references = story.references(made, made);
    const {trial} = story.trial('scenario', made);
    return story.wait(quietMs).check(trial, references).end();
  }

  it('fails a controller that is wrong in the same way on every path', () => {
    expect(finish(new StressStory(expecting(SIZED)), sized('1'))).toMatchObject(PASS);
    expect(finish(new StressStory(), sized('7'))).toMatchObject(PASS);
    expect(finish(new StressStory(expecting(SIZED)), sized('7'))).toMatchObject({
      ...FAIL,
      scenarios: [{name: 'flip', verdict: 'fail'}],
    });
  });

  it('does not judge a state that a trial only passes through', () => {
    expect(finish(new StressStory(expecting(SIZED)), sized('7'), 0)).toMatchObject(because('was never evaluated'));
  });

  it('leaves a trial that differs from a fresh object to path-dependent', () => {
    const story = new StressStory(expecting(SIZED));
    const references = story.references(sized('1'), sized('1'));
    const {trial} = story.trial('scenario', sized('7'));
    expect(story.wait(30_000).check(trial, references).end().rules).toEqual(['path-dependent']);
  });

  it.each([
    [undefined, FAIL],
    ['its value is no use', PASS],
  ])('judges a fresh object, unless its value is dropped (%s)', (skipped, report) => {
    const story = new StressStory(expecting(SIZED));
    const {trial} = fresh(story, sized('7'));
    story.wait(30_000).say({type: 'trial-end', trial, skipped});
    expect(finish(story, sized('1'))).toMatchObject(report);
  });

  it('does not blame a controller that is slower than the quiet period', () => {
    const story = new StressStory(expecting(SIZED));
    const {children} = fresh(story, sized('7'));
    story.wait(2000);
    children[0]!.set({'data.size': '1'});
    expect(finish(story, sized('1'))).toMatchObject(PASS);
  });

  it('asks for more time for a fresh object, and is inconclusive without it', () => {
    const story = new StressStory(expecting(SIZED));
    const trials = [fresh(story, sized('1')), fresh(story, sized('7'))];
    const waits = trials.map(({trial}) => story.judge.waitsFor(story.judge.store.trees.get(trial)!, story.now));
    expect(waits).toEqual([false, true]);
    expect(finish(story, sized('1'))).toMatchObject(because('had not yet had 30s'));
  });

  it('judges a fresh object that goes wrong after its check', () => {
    const story = new StressStory(expecting(SIZED));
    fresh(story, sized('1')).children[0]!.set({'data.size': '7'});
    expect(finish(story.wait(30_000), sized('1'))).toMatchObject(FAIL);
  });

  it.each([
    [2, 40_000, PASS],
    [1, 40_000, FAIL],
    [1, 3000, because('had not yet had 30s')],
  ])('judges a plan that ends healthy after an update (status.size %i for %ims)', (size, waitedMs, report) => {
    const story = new StressStory(expecting('self.status.size == self.spec.size'));
    fresh(story, {status: {size: 1}});
    const {trial, widget} = story.trial('scenario', {status: {size: 1}});
    for (const action of ['create', 'update']) story.say({type: 'step', trial, action, text: action});
    widget.set({'spec.size': 2}, TOOL);
    widget.set({'status.observedGeneration': 3, 'status.size': size});
    story.wait(waitedMs).say({type: 'check', trial, expected: {state: 'healthy'}, waitedMs, rested: true});
    story.say({type: 'trial-end', trial});
    expect(story.end()).toMatchObject(report);
  });

  /** One fresh object for each spec, with the fields that the controller then writes on it. */
  function withSpecs(rule: string, ...objects: Array<[spec: object, written: object]>) {
    const story = new StressStory(expecting(rule));
    for (const [spec, written] of objects) {
      const {trial, widget} = story.trial('scenario', {});
      widget.set({spec}, TOOL);
      widget.set({'status.observedGeneration': 3, ...written}, 'controller');
      story.wait(3000).say({type: 'check', trial, expected: {state: 'healthy'}, waitedMs: 3000, rested: true});
      story.say({type: 'trial-end', trial});
    }
    return story.end();
  }

  it.each([
    ["self.status.mode == (has(self.spec.tls) ? 'a' : 'b')", {tls: true}, {}, 'status.mode', 'a', 'b'],
    ['self.status.count == size(self.spec.hosts)', {hosts: ['a', 'b']}, {hosts: ['a']}, 'status.count', 2, 1],
    ['self.status.tls == has(self.spec.tls)', {tls: true}, {}, 'status.tls', true, false],
    ["self.metadata.labels.mode != ''", {tls: true}, {}, 'metadata.labels.mode', 'a', 'b'],
  ])('does not excuse what the controller left out in %s', (rule, full, less, field, first, second) => {
    expect(withSpecs(rule, [full, {[field]: first}], [less, {[field]: second}])).toMatchObject(PASS);
    expect(withSpecs(rule, [full, {[field]: first}], [less, {}])).toMatchObject(because('No such key'));
  });

  it.each([
    ["self.spec.tls.name == 'a'", {tls: {name: 'a'}}, {}, 'spec.tls'],
    ["self.spec.hosts[1] == 'b'", {hosts: ['a', 'b']}, {hosts: ['a']}, 'spec.hosts[1]'],
    ["self.spec.ports.all(p, p.name != '')", {ports: [{name: 'a'}]}, {ports: [{}]}, 'spec.ports[0].name'],
  ])('excuses the field that it removed in %s', (rule, full, less, field) => {
    const report = withSpecs(rule, [full, {}], [less, {}]);
    expect(report).toMatchObject(PASS);
    expect(report.limits).toContainEqual(expect.stringContaining(`without Widget ${field}. Use`));
  });

  it('only notes that a field which it removed could not be read', () => {
    const story = new StressStory(expecting(SIZED));
    fresh(story, sized('1'), {'spec.size': undefined});
    const report = finish(story, sized('1'));
    expect(report).toMatchObject(PASS);
    expect(report.limits).toContainEqual(expect.stringContaining('not checked on 1 object without Widget spec.size'));
  });

  it('is inconclusive if a field is missing for another reason, even on one object', () => {
    const story = new StressStory(expecting(SIZED));
    fresh(story, {'ConfigMap a': {'data.other': '1'}});
    expect(finish(story, sized('1'))).toMatchObject(because('No such key: size'));
  });
});
