import {join} from 'node:path';
import {expect, it, onTestFinished} from 'vitest';
import {until, useControlPlane} from '../../support/control-plane.js';
import {folderOf} from '../../support/folder.js';
import {misbehave} from './misbehave.js';
import {startWatch} from './start-watch.js';

const plane = useControlPlane();
const CULPRITS = [
  ['field-fight', 'fought', 'scaler,syncer'],
  ['hot-loop', 'looped', 'looper'],
  ['write-stuck', 'Stuck', expect.stringContaining('maker')],
];
const brief = (problems: any[]) =>
  problems.map(({rule, object, clients}) => [rule, object.name, clients.join()]).sort();

async function start() {
  const [namespace, stop] = [await plane.namespace(), new AbortController()];
  const done = misbehave(plane.cluster, namespace, stop.signal);
  const end = () => (stop.abort(), done);
  onTestFinished(end);
  return {namespace, end};
}

it('names a fight, a loop and a stuck create, and nothing else, as they are seen', async () => {
  const [audit, record] = [`--audit-log=${plane.sandbox.auditLog}`, join(folderOf({}), 'run.jsonl')];
  const calm = await plane.namespace();
  const {namespace} = await start();
  const everywhere = await startWatch(plane, ['-A', audit, '--record', record]);
  const text = plane.spawnKubectl(['reconcile-watch', 'all', `-n${namespace}`, audit]);
  const elsewhere = plane.kubectl(['reconcile-watch', 'all', `-n${calm}`, audit, '--for=11s']);
  await plane.kubectl(['create', 'deployment', 'web', `-n${calm}`, '--image=example.invalid/web', '--replicas=10']);
  for (const [rule, name] of CULPRITS) {
    await everywhere.waitFor(new RegExp(`"rule":"${rule}"`));
    await text.waitFor(new RegExp(`${rule} +ConfigMap ${namespace}/${name}`));
  }
  expect((await elsewhere).code).toBe(0);

  const {code, report} = await everywhere.interrupt();
  expect([code, brief(report.findings), report.objects]).toEqual([1, CULPRITS, []]);
  expect(new Set(everywhere.notices().map(({type}) => type))).toEqual(new Set(['problem', undefined]));
  const replayed = await plane.kubectl(['reconcile-check', record, '-ojson']);
  expect(JSON.parse(replayed.stdout).findings).toEqual(report.findings);
  text.signal('SIGINT');
  expect((await text.done).stdout).toMatch(/\nscaler and syncer\n {2}✗ field-fight {2}ConfigMap/);
});

it('says when a problem has stopped, and gives no pass while rejected writes are unseen', async () => {
  const {namespace, end} = await start();
  const watching = await startWatch(plane, ['all', `-n${namespace}`]);
  await watching.waitFor(/"rule":"hot-loop","severity":"error","object":\{[^}]*"looped"/);
  await end();
  await until(() => watching.notices().some(({event, object}) => event === 'stopped' && object.name === 'looped'));
  const {report} = await watching.interrupt();
  expect(report.reasons.join()).toContain("Stuck writes can't be seen");
});

it("finds a write at its longest back-off in the audit log's past, but not one that has stopped", async () => {
  const failure = (name: string, ageMs: number) =>
    JSON.stringify({
      ...{auditID: `${name}${ageMs}`, stage: 'ResponseComplete', verb: 'create', userAgent: 'maker/v1'},
      ...{objectRef: {resource: 'secrets', namespace: 'past', name}, responseStatus: {code: 422}},
      stageTimestamp: new Date(Date.now() - ageMs).toISOString(),
    });
  const lines = [
    ...[9, 8, 7, 6, 5, 4].map((seconds) => failure('stopped', 4_000_000 + seconds * 1000)),
    ...[3, 2, 1, 0].map((tries) => failure('waiting', tries * 1_000_000 + 500_000)),
  ];
  const log = join(folderOf({log: `${lines.join('\n')}\n`}), 'log');
  const {stdout} = await plane.kubectl(['reconcile-watch', 'all', '-npast', '--audit-log', log, '--for=1s', '-ojson']);
  expect(brief(JSON.parse(stdout).findings)).toEqual([['write-stuck', 'waiting', 'maker']]);
});

it('takes an audit log that nothing writes to for no evidence', async () => {
  const log = join(folderOf({log: ''}), 'log');
  const {stdout} = await plane.kubectl(['reconcile-watch', 'all', '-nempty', '--audit-log', log, '--for=1s', '-ojson']);
  expect(JSON.parse(stdout).reasons).toContainEqual(expect.stringContaining("Stuck writes can't be seen"));
});
