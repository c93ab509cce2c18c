import {readFileSync, mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {afterAll, expect, test, vi} from 'vitest';
import type {Report} from '../../../src/model/report.js';
import {time, type Made, type StressStory} from '../../judge/story.js';

const scratch = mkdtempSync(join(tmpdir(), 'copies-'));
afterAll(() => rmSync(scratch, {recursive: true, force: true}));

interface Run {
  story: StressStory;
  learn: (value: string, namespace?: string) => string;
  /** Checks a trial against two references. */
  compare: (actual: (namespace: string) => Made, expected: (namespace: string) => Made) => void;
}

/** A stress run as a session wires it, and a check of its recording. Each starts with no value known. */
async function liveAndReplayed(tell: (run: Run) => void) {
  vi.resetModules();
  const {rememberSecret} = await import('../../../src/model/redact.js');
  const {startRecording} = await import('../../../src/files/recording.js');
  const {Judge} = await import('../../../src/judge/judge.js');
  const {Censor} = await import('../../../src/run/session/censor.js');
  const {StressStory} = await import('../../judge/story.js');
  const path = join(scratch, 'run.jsonl');
  const [censor, recorder] = [new Censor(), startRecording(path)];
  const take = Object.getOwnPropertyDescriptor(Judge.prototype, 'take')!.value as InstanceType<typeof Judge>['take'];
  Judge.prototype.take = function (appended) {
    const entry = censor.admit(appended);
    recorder.write(censor.toRecord(entry));
    return take.call(this, entry);
  };
  const story = new StressStory();
  tell({
    story,
    learn(value, namespace = 'other') {
      rememberSecret({apiVersion: 'v1', kind: 'Secret', metadata: {namespace}, stringData: {value}});
      return value;
    },
    compare(actual, expected) {
      const references = story.references(expected, expected);
      story.check(story.trial('scenario', actual).trial, references);
    },
  });
  const live = censor.toShow(story.end());
  recorder.close(censor.isRecordingStale ? (entry) => censor.toRecord(entry) : undefined);

  vi.resetModules();
  const {runCheck} = await import('../../../src/run/check/check.js');
  const replayed = await runCheck({paths: [path]});
  return {live, replayed, shown: JSON.stringify([live, replayed]) + readFileSync(path, 'utf8')};
}

const config = (text: string): Made => ({'ConfigMap a': {'data.text': text}});
const outcomeOf = ({verdict, findings}: Report) => [verdict, ...findings.map(({rule}) => rule)];
const [PASSES, FAILS] = [['pass'], ['fail', 'path-dependent']];

async function expectBoth(outcome: string[], hidden: RegExp, tell: (run: Run) => void) {
  const {live, replayed, shown} = await liveAndReplayed(tell);
  expect({live: outcomeOf(live), replayed: outcomeOf(replayed)}).toEqual({live: outcome, replayed: outcome});
  expect(shown).not.toMatch(hidden);
}

/** A trial with a Pod of a generated name, and a text that is made from what is its own. */
function ownTrial(
  story: StressStory,
  purpose: 'reference' | 'scenario',
  text: (own: Record<string, string>) => string,
) {
  const {trial, children} = story.trial(purpose, config('none'));
  const number = Number(trial.at(-1));
  const own = {namespace: trial, name: `web-x7k2${number}`, uid: `0b9e-${number}-77af`, time: time(number)};
  const value = text(own);
  children[0]!.set({'data.text': value});
  story.put('added', 'child', trial, `Pod ${own.name}`, {'metadata.uid': own.uid, 'metadata.generateName': 'web-'});
  return trial;
}

test.for(['namespace', 'name', 'uid', 'time'].flatMap((part) => ['OLD', 'NEW'].map((age) => [part, age] as const)))(
  "a value that holds its trial's %s, with the %s password, is hidden and judged alike",
  ([part, age]) =>
    expectBoth(age === 'NEW' ? PASSES : FAILS, /Passw0rd/, ({story, learn}) => {
      const dsn = (password: string) => (own: Record<string, string>) =>
        learn(`postgres://app:${password}-Passw0rd@db/${own[part]}/${'and-more-'.repeat(20)}`, own.namespace);
      const references = [1, 2].map(() => story.snapshot(ownTrial(story, 'reference', dsn('NEW'))));
      story.check(ownTrial(story, 'scenario', dsn(age)), references);
    }),
);

test('a value that ends within what is replaced is hidden', () =>
  expectBoth(FAILS, /Passw0rd/, ({compare, learn}) => {
    const dsn = (age: string) => (namespace: string) => config(learn(`${age}-Passw0rd@scratch`) + namespace.slice(7));
    compare(dsn('OLD'), dsn('NEW'));
  }));

test("a value that holds a renamed trial's token is hidden", () =>
  expectBoth(FAILS, /Passw0rd/, ({story, learn, compare}) => {
    const open = vi.spyOn(story, 'open');
    open.mockImplementation((purpose) => {
      const trial = `k3x9q00${open.mock.calls.length}`;
      const scenario = purpose === 'scenario' ? 'flip' : undefined;
      story.say({type: 'trial', trial, purpose, scenario, aliases: {[`-${trial}`]: ''}});
      return trial;
    });
    const dsn = (age: string) => (token: string) => config(learn(`app:${age}-Passw0rd@db-${token}.svc`));
    compare(dsn('OLD'), dsn('NEW'));
  }));

test('a line with the namespace is equal in all trials, whichever value held it first', () =>
  expectBoth(PASSES, /host = a/, ({compare, learn}) => {
    const made = (sizes: number[]) => (namespace: string) => {
      for (const size of sizes) learn(`size = ${size}\nhost = a.${namespace}.svc\n`, namespace);
      return config(`host = a.${namespace}.svc`);
    };
    compare(made([3, 5]), made([5]));
  }));

test("and if only one trial's Secret ever held it", () =>
  expectBoth(PASSES, /host = a/, ({compare, learn}) => {
    const host = (namespace: string) => `host = a.${namespace}.svc`;
    compare(
      (namespace) => (learn(`size = 3\n${host(namespace)}\n`, namespace), config(host(namespace))),
      (namespace) => config(host(namespace)),
    );
  }));

test('a copy is equal to one that came before its Secret, when only a line of it was known', () =>
  expectBoth(PASSES, /pin = 42/, ({compare, learn}) => {
    const text = 'pin = 42\nhost = a.example.com';
    learn('pin = 41\nhost = a.example.com');
    compare(
      () => config(learn(text)),
      () => config(text),
    );
  }));

test.for([
  ['two lines of one value', 'alpha.example.com\nbravo.example.com', 'alpha.example.com', 'bravo.example.com'],
  ['two settings', '[a]\nlog_level = debug\n[b]\nlog_level = error\n', 'log_level = debug', 'log_level = error'],
  ['two spellings of one value', 'p@ssword/0123456', 'p@ssword/0123456', 'p%40ssword%2F0123456'],
] as const)('%s stay different', ([, value, actual, expected]) =>
  expectBoth(FAILS, new RegExp(`${actual}|${expected}`), ({compare, learn}) => {
    learn(value);
    compare(
      () => config(actual),
      () => config(expected),
    );
  }),
);

test("a copy of another trial's value stays different", () =>
  expectBoth(FAILS, /Passw0rd/, ({compare, learn}) => {
    const dsn = (namespace: string) => config(learn(`app:Passw0rd@db.${namespace}.svc`, namespace));
    compare(() => dsn('scratch-1'), dsn);
  }));

test('a random word in a value does not mask the stale one beside it', () =>
  expectBoth(FAILS, /Passw0rd/, ({compare, learn}) => {
    let count = 0;
    const made = (size: number) => () => config(learn(`password = Passw0rd${++count}\nsize = ${size}`));
    compare(made(3), made(5));
  }));

test("a value within a child's name is hidden", () =>
  expectBoth(PASSES, /passw0rd/, ({compare, learn}) => {
    const made = () => ({[`ConfigMap user-${learn('passw0rd12345678')}`]: {'data.a': '1'}});
    compare(made, made);
  }));
