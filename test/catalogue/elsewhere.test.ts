import {execFile} from 'node:child_process';
import {existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {afterAll, afterEach, describe, expect, it} from 'vitest';
import {shellWords} from '../../src/model/shell.js';
import {complaints, fixture, withReport} from '../run/stress/run-stress.js';
import {until, useControlPlane} from '../support/control-plane.js';
import {controllerCommand, installWidgets, manifest} from '../support/controllers.js';

// The user's own cluster, where the tool starts neither the control plane nor, mostly, the controller.
const plane = useControlPlane({prepare: installWidgets});
const folder = mkdtempSync(join(tmpdir(), 'elsewhere-'));
afterAll(() => rmSync(folder, {recursive: true}));
const sample = [
  'reconcile-stress',
  '-f',
  manifest('sample.yaml'),
  ...'--vary spec.size=3,5 --yes -ojson --no-shrink --timeout 8s'.split(' '),
];

describe('--stop and --start', () => {
  const [pidFile, log] = [join(folder, 'pid'), join(folder, 'log')];
  const commands = async (name: string) => {
    const start = `${shellWords(await controllerCommand(name))} >/dev/null 2>&1 & echo $! >${pidFile}; echo start >>${log}`;
    await new Promise((done) =>
      execFile('sh', ['-c', start], {env: {...process.env, KUBECONFIG: plane.kubeconfig}}, done),
    );
    return ['--scenario', 'offline', '--stop', `kill $(cat ${pidFile}); echo stop >>${log}`, '--start', start];
  };
  afterEach(() => {
    process.kill(Number(readFileSync(pidFile, 'utf8')));
    rmSync(log);
  });

  it('reveal a controller that misses what happens while it is down', async () => {
    const {code, report} = withReport(await plane.kubectl([...sample, ...(await commands('add-only-creates'))]));
    expect(report.findings.map(({rule}) => rule)).toContain('path-dependent');
    expect(code).toBe(1);
  });

  it('leave the controller running after Ctrl-C', async () => {
    const run = plane.spawnKubectl([...sample, ...(await commands('correct'))]);
    await until(() => existsSync(log) && readFileSync(log, 'utf8').includes('stop'));
    run.signal('SIGINT');
    expect((await run.done).code).toBe(3);
    expect(readFileSync(log, 'utf8')).toBe('start\nstop\nstart\n');
  });
});

it('is inconclusive when a scenario that was asked for cannot run', async () => {
  const {code, report} = withReport(await plane.kubectl([...sample, '--scenario', 'lag']));
  expect(report.scenarios).toMatchObject([
    {name: 'lag', verdict: 'skipped', reason: expect.stringContaining('-- COMMAND')},
  ]);
  expect(code).toBe(3);
});

it.each([
  ['drops-when-busy', 1],
  ['correct', 0],
])('judges %s with --same-namespace, and leaves the namespace as it was', async (name, exit) => {
  const namespace = await plane.namespace();
  const flags = [
    '-n',
    namespace,
    '--same-namespace',
    '--scenario',
    'flip,delete',
    '--',
    ...(await controllerCommand(name)),
  ];
  const {code, report} = withReport(await plane.kubectl([...sample, ...flags]));
  expect(code, complaints(report).join('\n')).toBe(exit);
  expect((await plane.kubectl(['get', 'widgets,cm', '-n', namespace, '-oname'])).stdout).toBe(
    'configmap/kube-root-ca.crt\n',
  );
});

it('runs one trial at a time where the copies would share a child', async () => {
  const flags = ['-n', await plane.namespace(), '--same-namespace', '--scenario', 'burst', '--quiet-period', '1s'];
  const {code, report} = withReport(
    await plane.kubectl([...sample, ...flags, '--', ...(await controllerCommand('fixed-child-name'))]),
  );
  expect(complaints(report)).toEqual([]);
  expect(code).toBe(0);
});

it('runs several targets from reconcile.yaml, where the printed declaration settles a finding', async () => {
  const config = {
    version: 1,
    targets: [
      {files: [manifest('sample.yaml')], vary: ['spec.size=3,5', 'spec.note=a,null']},
      {files: [fixture('quota')], vary: ['spec.hard.pods=5,null']},
    ],
    command: await controllerCommand('keeps-removed-field'),
  };
  const run = async (intent?: object) => {
    writeFileSync(join(folder, 'reconcile.yaml'), JSON.stringify({...config, intent}));
    const flags = '--scenario flip --yes -ojson --no-shrink --timeout 6s'.split(' ');
    return withReport(await plane.kubectl(['reconcile-stress', ...flags], {cwd: folder}));
  };
  const failed = await run();
  expect(failed.report).toMatchObject({subject: 'widget/sample resourcequota/web', verdict: 'fail'});
  const {declaration} = failed.report.findings[0]!;
  expect(declaration).toEqual({creationOnly: [{kind: 'Widget', path: 'spec.note'}]});
  const passed = await run(declaration);
  expect(passed.report).toMatchObject({verdict: 'pass', findings: [], scenarios: [{trials: 24}]});
});
