import {expect, test} from 'vitest';
import {conceal} from '../../src/history/conceal.js';
import type {Entry} from '../../src/history/entry.js';
import {redact} from '../../src/history/redact.js';
import {World} from '../../src/judge/world.js';
import {Censor} from '../../src/report/censor.js';

const object = (kind: string, name: string, data = {}) => ({
  apiVersion: 'v1',
  kind,
  metadata: {name, namespace: 'a-long-namespace'},
  data,
});
const learn = (value: string) => (redact(object('Secret', 's', {key: btoa(value)})).data as {key: string}).key;

function run() {
  const world = new World();
  const censor = new Censor(world);
  const record = (seen: ReturnType<typeof object>) => {
    const entry: Entry = {type: 'object', event: 'modified', resource: 'r', role: 'child', object: seen, seq: 1, at: 1};
    const recorded = censor.toRecord(censor.admit(entry)) as typeof entry;
    world.see(entry);
    return recorded.object.data;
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
  const key = learn(`-----BEGIN PRIVATE KEY-----\n${'Ab+/'.repeat(16)}\n-----END PRIVATE KEY-----\n`);
  expect(conceal('Ab+/'.repeat(16))).toBe(key);
});

test('ordinary text is left alone, and is not copied', () => {
  for (const value of ['postgres', 'a-long-namespace', 'a-long-service-name', 'almost-but-not-quite']) learn(value);
  const {censor, record} = run();
  record(object('Service', 'a-long-service-name'));
  const data = {list: ['postgres', 'in a-long-namespace', 'Service a-long-service-name', 'almost-but-not']};
  expect(censor.toShow(data)).toBe(data);
});

test('a recording shows no change where a value merely became known', () => {
  const {censor, record} = run();
  const early = {host: 'from-the-spec.example'};
  expect(record(object('ConfigMap', 'a', early))).toEqual(early);
  const [host, password] = [learn(early.host), learn('made-for-the-secret')];
  expect(record(object('ConfigMap', 'a', {...early, password: 'made-for-the-secret'}))).toEqual({...early, password});
  learn('yet-another-value');
  expect(record(object('ConfigMap', 'b', {password: 'made-for-the-secret'}))).toEqual({password});
  expect(censor.toShow(early)).toEqual({host});
});

test("a Secret that holds one of the report's own words changes neither its verdict nor its keys", () => {
  const [hash] = ['inconclusive', 'alreadyExists'].map(learn);
  const report = {verdict: 'inconclusive', counts: {alreadyExists: 1}};
  expect(run().censor.toShow({...report, after: 'inconclusive'})).toEqual({...report, after: hash});
});
