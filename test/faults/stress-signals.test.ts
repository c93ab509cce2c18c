import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {describe, it, type ExpectStatic} from 'vitest';
import {until, useControlPlane} from '../support/control-plane.js';
import {newWorkspace, type Run, type Workspace} from './stress-workspace.js';

const plane = useControlPlane();

async function expectNothingLeft(expect: ExpectStatic, workspace: Workspace, run: Run, verdict = 'inconclusive') {
  const {code, stderr} = await run.done;
  expect(await workspace.inCluster(await run.id()), stderr).toEqual([]);
  expect(workspace.onMachine()).toEqual([]);
  expect(stderr).not.toMatch(/Not everything was removed|error:/);
  expect(run.report()).toMatchObject({verdict, reasons: ['The run was interrupted.']});
  expect(code).toBe(verdict === 'fail' ? 1 : 3);
}

describe.concurrent('an interrupted run leaves nothing, and writes its report', () => {
  it('SIGINT while shrinking, when the failure stands', async ({expect}) => {
    const workspace = await newWorkspace(plane);
    const flags = '--vary spec.note=a,null --scenario flip --timeout 12s --shrink-time 5m --same-namespace';
    const run = await workspace.stress(flags, await workspace.controller('keeps-removed-field'));
    await run.waitFor(/Looking for the fewest steps/);
    run.signal('SIGINT');
    await expectNothingLeft(expect, workspace, run, 'fail');
  });

  it('SIGTERM while the controller is stopped, with its finalizers on the copies', async ({expect}) => {
    const workspace = await newWorkspace(plane);
    const started = join(workspace.folder, 'started');
    const onlyOnce = `[ -e ${started} ] && exec sleep 600; touch ${started}; exec "$@"`;
    const run = await workspace.stress('--scenario offline', [
      'sh',
      '-c',
      onlyOnce,
      '-',
      ...(await workspace.controller('finalizer')),
    ]);
    await until(() => workspace.onMachine().includes('sleep 600'));
    run.signal('SIGTERM');
    await expectNothingLeft(expect, workspace, run);
    expect(run.output()).toMatch(/Removed finalizers that the controller had left/);
  });

  it('SIGHUP in the trials, then SIGINT and SIGTERM in the clean-up', async ({expect}) => {
    const workspace = await newWorkspace(plane);
    const hold = /^DELETE \S*customresourcedefinitions/;
    const run = await workspace.stress(
      '--scenario crash,burst --same-namespace',
      await workspace.controller('correct'),
      {hold},
    );
    await run.waitFor(/Trials: /);
    run.signal('SIGHUP');
    await run.untilHeld();
    run.signal('SIGINT');
    run.signal('SIGTERM');
    run.relay.release();
    await expectNothingLeft(expect, workspace, run);
  });

  it.for([
    ['SIGINT', 'its CRD', /^POST \S*customresourcedefinitions/, ''],
    ['SIGTERM', "a reference's namespace", /^POST \/api\/v1\/namespaces\?.*002"/, ''],
    ['SIGINT', 'a reference', /^POST \S*widgets\?.*003"/, ' --same-namespace'],
  ] as const)('%s while %s is being created', async ([signal, , hold, more], {expect}) => {
    const workspace = await newWorkspace(plane);
    const run = await workspace.stress(`--scenario burst${more}`, await workspace.controller('finalizer'), {hold});
    await run.untilHeld();
    run.signal(signal);
    // The request lands only once the run is on its way out. An install has nothing to show until it is answered.
    if (!hold.source.includes('customresource')) await run.waitFor(/Cleaning up/);
    run.relay.release();
    await expectNothingLeft(expect, workspace, run);
  });

  it('SIGTERM while the controller is starting', async ({expect}) => {
    const workspace = await newWorkspace(plane);
    const run = await workspace.stress('--scenario burst', ['sh', '-c', '(setsid sleep 601 &); sleep 600']);
    await until(() => workspace.onMachine().includes('sleep 601'));
    run.signal('SIGTERM');
    await expectNothingLeft(expect, workspace, run);
  });

  it('SIGINT while the sandbox is starting', async ({expect}) => {
    const workspace = await newWorkspace(plane);
    const run = await workspace.stress('--sandbox', await workspace.controller('correct'));
    await until(() =>
      workspace.onMachine().some((line) => line.includes('kube-apiserver --') && !line.includes('--version')),
    );
    run.signal('SIGINT');
    expect(await run.done).toMatchObject({code: 2, stderr: expect.stringContaining('interrupted')});
    expect(workspace.onMachine()).toEqual([]);
    expect(run.report()).toMatchObject({verdict: 'inconclusive', reasons: [expect.stringMatching(/interrupted/)]});
  });
});

describe.concurrent('after SIGKILL', () => {
  it("no process of the sandbox or the controller lives on, nor any of the run's folders", async ({expect}) => {
    const workspace = await newWorkspace(plane);
    const command = ['sh', '-c', '(setsid sleep 600 &); exec "$@"', '-', ...(await workspace.controller('correct'))];
    const run = await workspace.stress('--sandbox --controllers none', command);
    await run.waitFor(/Making fresh objects|Trials: /);
    for (const name of ['etcd', 'kube-apiserver', 'correct', 'sleep 600'])
      expect(workspace.onMachine().join()).toContain(name);
    run.signal('SIGKILL');
    await until(() => workspace.onMachine().length === 0);
  });

  it('a controller that --stop had stopped is started again', async ({expect}) => {
    const workspace = await newWorkspace(plane);
    await workspace.installCrd();
    await workspace.runController('correct');
    const [stopped, started] = [join(workspace.folder, 'stopped'), join(workspace.folder, 'started')];
    const more = ['--stop', `touch ${stopped}`, '--start', `touch ${started}`];
    const run = await workspace.stress('--scenario offline --same-namespace --timeout 5m', [], {more});
    await until(() => existsSync(stopped));
    expect(existsSync(started)).toBe(false);
    run.signal('SIGKILL');
    await until(() => existsSync(started));
  });
});
