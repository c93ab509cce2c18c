import {writeFileSync} from 'node:fs';
import {mkdtemp, readFile, rm} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {runCheck} from '../../../src/run/check/check.js';

function event(second: number, verb: string, resource: string, responseObject: object, code = 200) {
  const at = new Date(Date.UTC(2025, 0, 1, 0, 0, second)).toISOString();
  return {
    ...{kind: 'Event', apiVersion: 'audit.k8s.io/v1', level: 'RequestResponse', auditID: `id${second}`},
    ...{stage: 'ResponseComplete', verb, user: {username: 'c'}, userAgent: 'c/v1'},
    objectRef: {resource, namespace: 'shop', name: 'a', apiVersion: 'v1'},
    ...{responseStatus: {code}, responseObject, requestReceivedTimestamp: at, stageTimestamp: at},
  };
}

test.for([
  ['get', 0],
  ['list', 0],
  ['get', 2],
  ['list', 2],
] as const)('check hides a value that the log shows only in a %s, with an indent of %i', async ([verb, indent], t) => {
  const folder = await mkdtemp(join(tmpdir(), 'replies-'));
  t.onTestFinished(() => rm(folder, {recursive: true}));
  const password = `Passw0rd-of-${verb}-${indent}`;
  const secret = {metadata: {name: 'a', namespace: 'shop'}, data: {password: btoa(password)}};
  const reply = verb === 'get' ? {kind: 'Secret', ...secret} : {kind: 'SecretList', items: [secret]};
  const refusal = {kind: 'Status', apiVersion: 'v1', code: 422, reason: 'Invalid', message: `Invalid: "${password}"`};
  const events = [
    ...Array.from({length: 12}, (_, index) => event(4 * index, 'update', 'configmaps', refusal, 422)),
    event(50, verb, 'secrets', {...reply, apiVersion: 'v1'}),
  ];
  const [log, record] = [join(folder, 'audit.log'), join(folder, 'run.jsonl')];
  writeFileSync(log, events.map((each) => `${JSON.stringify(each, null, indent)}\n`).join(''));
  const shown = JSON.stringify(await runCheck({paths: [log], record})) + (await readFile(record, 'utf8'));
  expect(shown).toContain('Invalid: \\"<redacted:');
  expect(shown).not.toContain('Passw0rd');
});
