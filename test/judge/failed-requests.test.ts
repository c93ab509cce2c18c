import {describe, expect, it} from 'vitest';
import {TOOL} from '../../src/model/tool.js';
import type {Write} from '../../src/model/write.js';
import {StressStory} from './story.js';

const CHILD = {'ConfigMap a': {'data.size': '1'}};
const WRONG = {'ConfigMap a': {'data.size': '2'}};

function faulted(made: typeof CHILD) {
  const story = new StressStory();
  const references = story.references(CHILD, CHILD);
  const {trial, widget} = story.trial('scenario', made);
  story.say({type: 'step', trial, action: 'inject', text: 'inject', fault: true});
  const address = {resource: 'configmaps', namespace: trial, name: 'a'};
  return {
    story,
    trial,
    widget,
    read: (verb: 'get' | 'watch', code?: number) => story.say({type: 'read', trial, verb, ...address, code}),
    write: (code: number, more: Partial<Write> = {}) => {
      const rejection = code < 400 ? undefined : {reason: 'Failed', message: 'it failed'};
      story.say({
        type: 'write',
        source: 'tap',
        agent: 'op',
        verb: 'update',
        tree: trial,
        ...address,
        code,
        rejection,
        ...more,
      });
    },
    rules: () => story.check(trial, references).end().rules,
  };
}

describe.each([429, 500, 503])('after a %d', (code) => {
  it.each([
    ['a write that is not tried again', false, WRONG, ['error-terminal']],
    ['a write that is', true, WRONG, ['path-dependent']],
    ['a write that was not needed', false, CHILD, []],
  ])('%s', (_, retries, made, expected) => {
    const {story, write, rules} = faulted(made);
    write(code);
    if (retries) write(200);
    story.wait(30_000);
    expect(rules()).toEqual(expected);
  });
});

it.each([
  [false, WRONG, ['error-terminal']],
  [true, WRONG, ['path-dependent']],
  [false, CHILD, []],
])('blames a failed read only if it was needed and not tried again (%#)', (retries, made, expected) => {
  const {read, rules} = faulted(made);
  read('get', 500);
  if (retries) read('get');
  expect(rules()).toEqual(expected);
});

describe.each([10, 2000])('when our watch shows an update %dms after the request that it caused', (lateMs) => {
  const updated = (request: (it: ReturnType<typeof faulted>) => unknown, isBeforeStep = false) => {
    const run = faulted(WRONG);
    const {story, trial, widget} = run;
    if (isBeforeStep) request(run);
    story.wait(1000).say({type: 'step', trial, action: 'update', text: 'update'});
    if (!isBeforeStep) request(run);
    story.wait(lateMs);
    widget.set({'spec.size': 2}, TOOL);
    widget.set({'status.observedGeneration': 3});
    story.wait(30_000);
    return run.rules();
  };

  it.each([
    ['read', (run: ReturnType<typeof faulted>) => run.read('get', 500)],
    ['write', (run: ReturnType<typeof faulted>) => run.write(500)],
  ])('still blames that %s, but not one from before the update', (_, request) => {
    expect([updated(request), updated(request, true)]).toEqual([['error-terminal'], ['path-dependent']]);
  });
});

it('names the failed delete, and not the orphan that it leaves', () => {
  const {story, trial, widget, write} = faulted(CHILD);
  widget.remove();
  write(500, {verb: 'delete'});
  const expected = {state: 'gone' as const, spared: [], collectsGarbage: false};
  story.wait(30_000).say({type: 'check', trial, expected, waitedMs: 30_000, rested: true});
  expect(story.end().rules).toEqual(['error-terminal']);
});

it.each([
  ['write-stuck', 409, {}],
  ['hot-loop', 200, {noop: true}],
])('holds no %s against a controller while its watch is cut, but does afterwards', (rule, code, more) => {
  const rulesIf = (isCut: boolean) => {
    const {story, read, write, rules} = faulted(CHILD);
    read('watch', 410);
    if (!isCut) read('watch');
    for (let count = 0; count < 150; count++, story.wait(100)) write(code, more);
    if (isCut) read('watch');
    return rules();
  };
  expect([rulesIf(true), rulesIf(false)]).toEqual([[], [rule]]);
});
