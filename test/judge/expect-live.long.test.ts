import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {afterAll, expect, it, onTestFinished} from 'vitest';
import {complaints, withReport} from '../run/stress/run-stress.js';
import {startWatch} from '../run/watch/start-watch.js';
import {kubectl, useControlPlane} from '../support/control-plane.js';
import {controllerCommand, installWidgets, manifest, runController} from '../support/controllers.js';

const plane = useControlPlane({prepare: installWidgets});
const folder = mkdtempSync(join(tmpdir(), 'expect-'));
afterAll(() => rmSync(folder, {recursive: true}));

const sized = (size: string) => `children.exists(c, c.kind == 'ConfigMap' && int(c.data.size) == ${size})`;

function config(name: string, rule: string) {
  const path = join(folder, `${name}.yaml`);
  writeFileSync(path, JSON.stringify({version: 1, expect: [{rule, message: 'the ConfigMap has the size'}]}));
  return ['--config', path];
}

const [right, wrong] = [config('right', sized('self.spec.size')), config('wrong', sized('self.spec.size + 1'))];
const check = async (...args: string[]) => withReport(await kubectl(['reconcile-check', '-ojson', ...args]));

/** Every settled state has lasted for the quiet period, so it has lasted for this timeout. */
const NO_PATIENCE = ['--timeout', '2s'];

function expectFailure({code, report}: Pick<ReturnType<typeof withReport>, 'code' | 'report'>) {
  expect(report.findings).toMatchObject([
    {rule: 'expectation-failed', object: {kind: 'Widget'}, message: expect.stringContaining('ConfigMap has the size')},
  ]);
  expect(report.findings[0]?.details?.join('\n')).toMatch(/self\.spec\.size is (\d+)\n.*data\.size is "\1"/);
  expect(code).toBe(1);
}

async function stress(...flags: string[]) {
  const args = ['-f', manifest('sample.yaml'), ...'--vary spec.size=3,5 --scenario flip --yes -ojson'.split(' ')];
  const command = await controllerCommand('correct');
  return withReport(await plane.kubectl(['reconcile-stress', ...args, ...flags, '--', ...command]));
}

it('passes stress with a true assertion, and checks another against the recording', async () => {
  const record = join(folder, 'stress.jsonl');
  const {code, report} = await stress(...right, '--record', record);
  expect(complaints(report)).toEqual([]);
  expect(code).toBe(0);
  expectFailure(await check(record, ...wrong, ...NO_PATIENCE));
});

it('fails stress with a false assertion', async () => {
  expectFailure(await stress(...wrong, '--timeout', '10s'));
});

it('judges a watch, and its recording in the same way', async () => {
  const namespace = await plane.namespace();
  const controller = await runController('correct', plane.kubeconfig);
  onTestFinished(() => controller.stop());
  const run = async (...args: string[]) => expect((await plane.kubectl(['-n', namespace, ...args])).code).toBe(0);
  await run('apply', '-f', manifest('sample.yaml'));
  await run('wait', 'widget/sample', '--for=condition=Ready');

  const record = join(folder, 'watch.jsonl');
  const watch = ['widget/sample', '-n', namespace];
  const passing = await startWatch(plane, [...watch, ...right]);
  await run('patch', 'widget/sample', '--type=merge', '-p', '{"spec":{"size":5}}');
  await passing.waitFor(/"type":"converged".*"generation":2/);

  const {code, report} = await passing.interrupt();
  expect(complaints(report)).toEqual([]);
  expect(code).toBe(0);
  const flags = ['--until-converged', '--timeout', '5s', '--record', record, '-ojson'];
  expectFailure(withReport(await plane.kubectl(['reconcile-watch', ...watch, ...wrong, ...flags])));
  expectFailure(await check(record));
});
