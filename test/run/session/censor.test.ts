import {randomBytes} from 'node:crypto';
import {expect, test} from 'vitest';
import {conceal, secretValues} from '../../../src/model/conceal.js';
import type {Entry} from '../../../src/model/entry.js';
import {redact} from '../../../src/model/redact.js';
import {Censor} from '../../../src/run/session/censor.js';
import {Story} from '../../judge/story.js';

const object = (kind: string, name: string, data = {}) => ({
  apiVersion: 'v1',
  kind,
  metadata: {name, namespace: 'a-long-namespace'},
  data,
});
const learn = (value: string) =>
  (redact(object('Secret', 's', {key: Buffer.from(value).toString('base64')})).data as {key: string}).key;

function run() {
  const censor = new Censor();
  const record = (seen: ReturnType<typeof object>) => {
    const entry: Entry = {type: 'object', event: 'modified', resource: 'r', role: 'child', object: seen, seq: 1, at: 1};
    return (censor.toRecord(censor.admit(entry)) as typeof entry).object.data;
  };
  return {censor, record};
}

test("a copy gets its Secret's hash: whole, quoted, in base64, as a key or cut short", () => {
  const value = 'say "open sesame"\n';
  const hash = learn(value);
  const copies = [`a ${value.trim()} b`, JSON.stringify(value), btoa(value), `${value.slice(0, 13)}…`, {[value]: 1}];
  expect(run().censor.toShow(copies)).toEqual([`a ${hash} b`, `"${hash}\\n"`, hash, `${hash}…`, {[`${hash}\n`]: 1}]);
  expect(conceal(`cut: ${value.slice(0, 13)}`)).toBe(`cut: ${hash}`);
});

test('the longest value wins, and a private key is hidden line by line', () => {
  learn('0123456789abc');
  const hash = learn('0123456789abcdef');
  expect(conceal('0123456789abcdef.')).toBe(`${hash}.`);
  learn(`-----BEGIN PRIVATE KEY-----\n${'Ab+/'.repeat(16)}\n-----END PRIVATE KEY-----\n`);
  expect(conceal('Ab+/'.repeat(16))).toBe(learn('Ab+/'.repeat(16)));
});

test('ordinary text is left alone, and is not copied', () => {
  for (const value of ['postgres', 'a-long-namespace', 'a-long-service-name', 'almost-but-not-quite']) learn(value);
  const {censor, record} = run();
  record(object('Service', 'a-long-service-name'));
  const data = {list: ['postgres', 'in a-long-namespace', 'Service a-long-service-name', 'almost-but-not']};
  expect(censor.toShow(data)).toBe(data);
});

test('a recording is stale once a value has become known after its first entry', () => {
  const {censor, record} = run();
  const early = {host: 'from-the-spec.example'};
  expect([record(object('ConfigMap', 'a', early)), censor.isRecordingStale]).toEqual([early, false]);
  const host = learn(early.host);
  expect([record(object('ConfigMap', 'a', early)), censor.isRecordingStale]).toEqual([{host}, true]);
});

test('a recording shows no change where a value turns out to be a name', () => {
  const {record} = run();
  const data = {service: 'the-name-of-a-service'};
  const service = learn(data.service);
  expect(record(object('ConfigMap', 'a', data))).toEqual({service});
  record(object('Service', data.service));
  expect(record(object('ConfigMap', 'a', data))).toEqual({service});
});

test('a value is hidden when it is URL-encoded, escaped by Go, or part of a longer text in base64', () => {
  const value = 'p@ss<word>&/0123456789';
  const hash = learn(value);
  expect(conceal(`u:${encodeURIComponent(value)}@db.`)).toBe(`u:${hash}@db.`);
  expect(conceal('"p@ss\\u003cword\\u003e\\u0026/0123456789".')).toBe(`"${hash}".`);
  for (const user of ['a', 'ab', 'abc']) {
    expect(conceal(btoa(`${user}:${value}`))).toMatch(new RegExp(`^.{2,6}${hash}.{0,3}$`));
  }
});

test.for([
  ["Go's url.UserPassword", 'Xk3/9fQ+zL0pW7aB2cD1eg==', 'Xk3%2F9fQ+zL0pW7aB2cD1eg=='],
  ["Python's quote", 'Xk3/9fQ+zL0pW7aB2cD1eg==', 'Xk3/9fQ%2BzL0pW7aB2cD1eg%3D%3D'],
  ['an escaped !', 'S3cr3t!Passw0rd-2024', 'S3cr3t%21Passw0rd-2024'],
  ['a form', 'two words + a plus', 'two+words+%2B+a+plus'],
  ['a form with no other escape', 'just some words here', 'just+some+words+here'],
  ['small hex digits', 'contraseña/🔑-larga-1', 'contrase%c3%b1a%2f%f0%9f%94%91-larga-1'],
  ["Python's json.dumps", 'contraseña/🔑-larga-1', 'contrase\\u00f1a/\\ud83d\\udd11-larga-1'],
  ["PHP's json_encode", 'contraseña/🔑-larga-1', 'contrase\\u00f1a\\/\\ud83d\\udd11-larga-1'],
  ['JSON within JSON', 'ñ "quoted" <twice>', '\\\\u00f1 \\\\\\"quoted\\\\\\" \\u003ctwice\\u003e'],
  ['a URL within JSON', 'this&that/0123456789', 'this\\u0026that%2F0123456789'],
  ['base64 within a URL', '???>>>???>>>a', 'Pz8%2FPj4%2BPz8%2FPj4%2BYQ%3D%3D'],
] as const)('a copy is hidden, and no more, as %s spells it', ([, value, copy]) => {
  const hash = learn(value);
  expect(conceal(`a%20b\\n ${copy} c%21\\t`)).toBe(`a%20b\\n ${hash} c%21\\t`);
});

test('one line of a value is hidden within a JSON string, and each line has its own hash', () => {
  learn('username: "application"\npassword: "q9Zr7Lm2Vx8Kp4Tn"\n');
  expect(conceal(JSON.stringify('x: 1\npassword: "q9Zr7Lm2Vx8Kp4Tn"\n'))).toMatch(/^"x: 1\\n<redacted:\w{16}>\\n"$/);
  expect(conceal('username: "application"')).not.toBe(conceal('password: "q9Zr7Lm2Vx8Kp4Tn"'));
});

test.for(['…', '...'])('a copy that is cut short with %s is hidden, wherever the cut falls', (mark) => {
  const value = 'ghp_01234567/89abcdefgh/ijABCDEFGHIJ012345-and-so/on-to-sixty';
  const hash = learn(value);
  for (const copy of [value, value.replaceAll('/', '%2f'), value.replaceAll('/', '\\u002f')]) {
    for (let length = 12; length < copy.length; length++) {
      expect(run().censor.toShow(`bad ${copy.slice(0, length)}${mark}`)).toBe(`bad ${hash}${mark}`);
    }
  }
});

test('a value of a megabyte is hidden whole, and where it was cut', () => {
  const value = randomBytes(750_000).toString('base64');
  const hash = learn(value);
  expect(run().censor.toShow([`a ${value} b`, `${value.slice(0, 5000)}…`])).toEqual([`a ${hash} b`, `${hash}…`]);
  expect(conceal(`${value.slice(0, 5000)} [truncated]`)).toMatch(/^<redacted:\w+>( \[truncated])?$/);
});

test("a Secret that holds one of the report's own words changes neither its verdict nor its keys", () => {
  const [hash] = ['inconclusive', 'alreadyExists'].map(learn);
  const report = {verdict: 'inconclusive', counts: {alreadyExists: 1}};
  expect(run().censor.toShow({...report, after: 'inconclusive'})).toEqual({...report, after: hash});
});

// Last, since it fills the store.
test('when the store is full, a copy is withheld and the report says so', () => {
  const {censor, record} = run();
  const hash = learn('known-before-it-filled');
  const lines = () => randomBytes(700_000).toString('base64').replace(/.{13}/g, '$&\n');
  for (let count = 0; count < 100 && !secretValues.isFull; count++) learn(lines());
  censor.notePrinted('x learnt-once-it-was-full');
  learn('learnt-once-it-was-full');
  const copies = {a: 'x known-before-it-filled', b: 'x learnt-once-it-was-full', c: 'ordinary text that is long'};
  const shown = {...copies, a: `x ${hash}`, b: expect.stringMatching(/^x <withheld:[\da-f]{16}>$/)};
  expect([censor.toShow(copies), record(object('ConfigMap', 'a', copies))]).toEqual([shown, shown]);
  const story = new Story('watch');
  for (let count = 0; count < 40; count++) story.say({type: 'limit', message: `Other limit ${count}.`});
  for (const limit of censor.limits()) story.say(limit);
  expect(story.end().limits.slice(0, 3)).toEqual([
    expect.stringContaining('The live output showed a value'),
    expect.stringContaining('<withheld:HASH>'),
    'Other limit 0.',
  ]);
  expect(process.memoryUsage().arrayBuffers).toBeLessThan(256 * 2 ** 20);
});
