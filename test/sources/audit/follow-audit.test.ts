import {appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {afterAll, expect, test} from 'vitest';
import type {Write} from '../../../src/model/write.js';
import {followAudit} from '../../../src/sources/audit/follow-audit.js';
import {UserError} from '../../../src/model/user-error.js';

const dir = mkdtempSync(join(tmpdir(), 'follow-audit-'));
const path = join(dir, 'audit.log');
afterAll(() => rmSync(dir, {recursive: true}));

/** Recorded from a real API server. */
const recorded = (name: string) => readFileSync(join(import.meta.dirname, name), 'utf8');
const causes = recorded('causes.jsonl');
const conflict = JSON.parse(causes.split('\n').find((line) => line.includes('"code":409'))!);
const event = (fields: object) => `${JSON.stringify({...conflict, ...fields})}\n`;

async function follow(added: string, existing = '') {
  writeFileSync(path, existing);
  const writes: Array<Write & {at: number}> = [];
  const unreadable: number[] = [];
  const follower = await followAudit(path, {
    onWrite: (write, at) => writes.push({...write, at}),
    onUnreadable: (lineNumber) => unreadable.push(lineNumber),
  });
  appendFileSync(path, added);
  await follower.close();
  return {writes, unreadable};
}

test('each 409 is classed, and counted once however often it is logged', async () => {
  const conflicts = (await follow(causes + causes)).writes.filter(({code}) => code === 409);
  expect(conflicts.map(({rejection}) => rejection?.case)).toEqual([
    'stale-version',
    'exists',
    'being-deleted',
    'precondition',
    'apply',
  ]);
  expect(conflicts[0]).toMatchObject({
    source: 'audit',
    id: conflict.auditID,
    user: 'admin',
    verb: 'update',
    resource: 'configmaps',
    namespace: 'shop',
    name: 'web',
    sentVersion: '17174',
    startedAt: Date.parse(conflict.requestReceivedTimestamp),
    at: Date.parse(conflict.stageTimestamp),
  });
});

test('Pod creates that lose to the quota name it', async () => {
  const {writes} = await follow(recorded('quota-conflicts.jsonl'));
  expect(writes).toHaveLength(43);
  const contended = writes.filter(({rejection}) => rejection?.contended);
  expect(contended.map(({resource, rejection}) => `${resource} ${rejection?.contended?.name}`)).toEqual(
    Array(9).fill('pods pod-quota'),
  );
});

test('what was in the log before is left out', async () => {
  expect((await follow(event({}), causes)).writes).toHaveLength(1);
});

test.each([
  {stage: 'RequestReceived'},
  {verb: 'get'},
  {requestURI: '/api/v1/namespaces/shop/configmaps/web?dryRun=All'},
  {verb: 'delete', requestObject: {dryRun: ['All']}},
  {verb: 'create', objectRef: {resource: 'subjectaccessreviews', apiGroup: 'authorization.k8s.io'}},
  {verb: 'create', objectRef: {resource: 'pods', name: 'web', subresource: 'exec'}},
  {objectRef: null},
])('not a write: %j', async (fields) => {
  expect(await follow(event(fields))).toEqual({writes: [], unreadable: []});
});

test('bodies, where the level has them, give the generated name and the owners', async () => {
  const {writes} = await follow(
    event({
      verb: 'create',
      objectRef: {resource: 'pods', namespace: 'shop'},
      responseStatus: {code: 201},
      requestObject: {metadata: {generateName: 'web-', ownerReferences: [{uid: 'u'}]}},
      responseObject: {metadata: {name: 'web-abcde', resourceVersion: '9'}},
    }),
  );
  expect(writes).toMatchObject([{name: 'web-abcde', generateName: 'web-', owners: ['u'], storedVersion: '9'}]);
});

test('broken lines are reported by their number in the file, and reading goes on', async () => {
  const line = event({});
  const {writes, unreadable} = await follow(`${line.slice(0, 90)}\n${line.slice(0, 90)}${line}\n${line}`, line);
  expect(unreadable).toEqual([2, 3]);
  expect(writes).toHaveLength(1);
});

test.each([
  ['missing', undefined, /does not exist/],
  ['.', undefined, /not a regular file/],
  ['text.log', 'I0101 starting\n', /not a Kubernetes audit log/],
  ['zap.log', '{"level":"info"}\n', /not a Kubernetes audit log/],
])('%s is refused', async (name, content, message) => {
  if (content) writeFileSync(join(dir, name), content);
  const opened = followAudit(join(dir, name), {onWrite: () => {}});
  await expect(opened).rejects.toThrow(UserError);
  await expect(opened).rejects.toThrow(message);
});
