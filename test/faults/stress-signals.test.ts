import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {describe, it, type ExpectStatic} from 'vitest';
import {until, useControlPlane} from '../support/control-plane.js';
import {newSite, type Run, type Site} from './stress-site.js';

const plane = useControlPlane();

async function expectNothingLeft(expect: ExpectStatic, site: Site, run: Run, verdict = 'inconclusive') {
  const {code, stderr} = await run.done;
  expect(await site.inCluster(await run.id()), stderr).toEqual([]);
  expect(site.onMachine()).toEqual([]);
  expect(stderr).not.toMatch(/Not everything was removed|error:/);
  expect(run.report()).toMatchObject({verdict, reasons: ['The run was interrupted.']});
  expect(code).toBe(verdict === 'fail' ? 1 : 3);
}

describe.concurrent('an interrupted run leaves nothing, and writes its report', () => {
  it('SIGINT while shrinking, when the failure stands', async ({expect}) => {
    const site = await newSite(plane);
    const flags = '--vary spec.note=a,null --scenario flip --timeout 12s --shrink-time 5m --same-namespace';
    const run = await site.stress(flags, await site.controller('keeps-removed-field'));
    await run.waitFor(/Looking for the fewest steps/);
    run.signal('SIGINT');
    await expectNothingLeft(expect, site, run, 'fail');
  });

  it('SIGTERM while the controller is stopped, with its finalizers on the copies', async ({expect}) => {
    const site = await newSite(plane);
    const started = join(site.folder, 'started');
    const onlyOnce = `[ -e ${started} ] && exec sleep 600; touch ${started}; exec "$@"`;
    const run = await site.stress('--scenario offline', [
      'sh',
      '-c',
      onlyOnce,
      '-',
      ...(await site.controller('finalizer')),
    ]);
    await until(() => site.onMachine().includes('sleep 600'));
    run.signal('SIGTERM');
    await expectNothingLeft(expect, site, run);
    expect(run.output()).toMatch(/Removed finalizers that the controller had left/);
  });

  it('SIGHUP in the trials, then SIGINT and SIGTERM in the clean-up', async ({expect}) => {
    const site = await newSite(plane);
    const hold = /^DELETE \S*customresourcedefinitions/;
    const run = await site.stress('--scenario crash,burst --same-namespace', await site.controller('correct'), {hold});
    await run.waitFor(/Trials: /);
    run.signal('SIGHUP');
    await run.untilHeld();
    run.signal('SIGINT');
    run.signal('SIGTERM');
    run.relay.release();
    await expectNothingLeft(expect, site, run);
  });

  it.for([
    ['SIGINT', 'its CRD', /^POST \S*customresourcedefinitions/, ''],
    ['SIGTERM', "a reference's namespace", /^POST \/api\/v1\/namespaces\?.*002"/, ''],
    ['SIGINT', 'a reference', /^POST \S*widgets\?.*003"/, ' --same-namespace'],
  ] as const)('%s while %s is being created', async ([signal, , hold, more], {expect}) => {
    const site = await newSite(plane);
    const run = await site.stress(`--scenario burst${more}`, await site.controller('finalizer'), {hold});
    await run.untilHeld();
    run.signal(signal);
    // The request lands only once the run is on its way out. An install has nothing to show until it is answered.
    if (!hold.source.includes('customresource')) await run.waitFor(/Cleaning up/);
    run.relay.release();
    await expectNothingLeft(expect, site, run);
  });

  it('SIGTERM while the controller is starting', async ({expect}) => {
    const site = await newSite(plane);
    const run = await site.stress('--scenario burst', ['sh', '-c', '(setsid sleep 601 &); sleep 600']);
    await until(() => site.onMachine().includes('sleep 601'));
    run.signal('SIGTERM');
    await expectNothingLeft(expect, site, run);
  });

  it('SIGINT while the sandbox is starting', async ({expect}) => {
    const site = await newSite(plane);
    const run = await site.stress('--sandbox', await site.controller('correct'));
    await until(() =>
      site.onMachine().some((line) => line.includes('kube-apiserver --') && !line.includes('--version')),
    );
    run.signal('SIGINT');
    await run.done;
    expect(site.onMachine()).toEqual([]);
    expect(run.report()).toMatchObject({verdict: 'inconclusive', reasons: [expect.stringMatching(/interrupted/)]});
  });
});

describe.concurrent('after SIGKILL', () => {
  it("no process of the sandbox or the controller lives on, nor any of the run's folders", async ({expect}) => {
    const site = await newSite(plane);
    const command = ['sh', '-c', '(setsid sleep 600 &); exec "$@"', '-', ...(await site.controller('correct'))];
    const run = await site.stress('--sandbox --controllers none', command);
    await run.waitFor(/Making fresh objects|Trials: /);
    for (const name of ['etcd', 'kube-apiserver', 'correct', 'sleep 600'])
      expect(site.onMachine().join()).toContain(name);
    run.signal('SIGKILL');
    await until(() => site.onMachine().length === 0);
  });

  it('a controller that --stop had stopped is started again', async ({expect}) => {
    const site = await newSite(plane);
    await site.installCrd();
    await site.runController('correct');
    const [stopped, started] = [join(site.folder, 'stopped'), join(site.folder, 'started')];
    const more = ['--stop', `touch ${stopped}`, '--start', `touch ${started}`];
    const run = await site.stress('--scenario offline --same-namespace --timeout 5m', [], {more});
    await until(() => existsSync(stopped));
    expect(existsSync(started)).toBe(false);
    run.signal('SIGKILL');
    await until(() => existsSync(started));
  });
});
