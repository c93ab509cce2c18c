import {existsSync, mkdirSync, readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {describe, it} from 'vitest';
import type {CleanupResult} from '../../src/cleanup/result.js';
import {ownProcessIdentity} from '../../src/process/process-identity.js';
import {until, useControlPlane} from '../support/control-plane.js';
import {CRDS, ELSEWHERE, LEASES, newWorkspace, type Run, type Workspace} from './stress-workspace.js';

const plane = useControlPlane();
const LABEL = 'kubectl-reconcile/run';

async function accountOf(workspace: Workspace, flags: string, env?: NodeJS.ProcessEnv) {
  const {code, stdout, stderr} = await workspace.cleanup(`${flags} -ojson`, env);
  if (code !== 0) throw new Error(stderr);
  return JSON.parse(stdout) as CleanupResult;
}

/** Resolves once the run has a Widget that the controller has worked on, and can't get past its references. */
async function underWay(workspace: Workspace, flags: string, command: string[] = []) {
  // In a shared namespace, the first copy only tries a name, and is gone by then.
  const heldCopy = flags.includes('--same-namespace') ? '003' : '002';
  const run = await workspace.stress(`--scenario burst --timeout 5m --request-timeout 0${flags}`, command, {
    hold: new RegExp(String.raw`^POST \S*(?:widgets|namespaces)\?.*${heldCopy}"`),
  });
  await run.untilHeld();
  return {run, id: await run.id()};
}

async function kill(workspace: Workspace, run: Run) {
  run.signal('SIGKILL');
  await run.done;
  await until(() => workspace.onMachine().length === 0);
}

describe.concurrent('cleanup', () => {
  it('spares a run that is active, and removes all that it leaves when killed, finalizers and all', async ({
    expect,
  }) => {
    const workspace = await newWorkspace(plane);
    const {run, id} = await underWay(workspace, '', await workspace.controller('finalizer'));
    const before = await workspace.inCluster(id);
    expect(before).not.toEqual([]);
    expect((await accountOf(workspace, `${id} --yes --force`)).runs).toMatchObject([{state: 'going'}]);
    const lease = `${LEASES}/namespaces/${workspace.namespace}/leases/kubectl-reconcile-${id}`;
    await until(async () => (await plane.cluster.request<any>('GET', lease)).spec.renewTime);
    const [afar] = (await accountOf(workspace, `${id} --yes --force`, ELSEWHERE)).runs;
    expect([afar?.state, afar?.sign]).toEqual(['going', expect.stringContaining('Lease')]);
    await kill(workspace, run);

    const {stdout} = await workspace.cleanup('--dry-run');
    expect(stdout).toMatch(new RegExp(`Run ${id}, \\d+[sm] old, has ended.*\n  Namespace reconcile-${id}000\n`));
    expect(stdout).toContain(`CustomResourceDefinition widgets.${workspace.group}\n`);
    expect(await workspace.cleanup(id)).toMatchObject({code: 2, stderr: expect.stringContaining('Pass --yes')});
    expect(await workspace.inCluster(id)).toEqual(expect.arrayContaining(before));
    const offered = await plane.kubectl(['__complete', 'reconcile', 'cleanup', '--request-timeout=1m', id.slice(0, 4)]);
    expect(offered.stdout).toContain(id);

    await plane.cluster.request('PATCH', lease, {body: {spec: {renewTime: '2020-01-01T00:00:00.000000Z'}}});
    const {runs, forced} = await accountOf(workspace, `${id} --yes --timeout 0`, ELSEWHERE);
    expect(runs[0]?.sign).toBe('its Lease has expired');
    expect(new Set(runs[0]?.objects.map(({outcome}) => outcome))).toEqual(new Set(['removed']));
    expect(forced).toEqual([`Widget sample (${workspace.group}/clean-up)`]);
    expect(await workspace.inCluster(id)).toEqual([]);
  });

  it("removes copies and their output from the user's namespace, and nothing of the user's", async ({expect}) => {
    const workspace = await newWorkspace(plane);
    await workspace.installCrd();
    const {namespace} = workspace;
    const maps = `/api/v1/namespaces/${namespace}/configmaps`;
    await plane.kubectl(['create', 'configmap', 'adopted', '-n', namespace]);
    const {run, id} = await underWay(workspace, ' --same-namespace', await workspace.controller('finalizer'));
    await kill(workspace, run);

    const [{apiVersion, kind, metadata: copy}] = await workspace.listed(workspace.widgets);
    const asController = (method: string, path: string, metadata: object) =>
      plane.cluster.request(method, path, {body: {metadata}, query: {fieldManager: 'some-controller'}});
    const labels = {[LABEL]: id};
    await asController('POST', maps, {name: 'labelled', labels, annotations: copy.annotations});
    await asController('PATCH', `${maps}/adopted`, {
      ownerReferences: [{apiVersion, kind, name: copy.name, uid: copy.uid}],
    });
    await asController('PATCH', `/api/v1/namespaces/${namespace}`, {labels});
    await asController('PATCH', `${CRDS}/widgets.${workspace.group}`, {labels});
    await plane.kubectl(['create', 'configmap', `${copy.name}-backup`, '--from-literal=a=b', '-n', namespace]);
    await plane.kubectl(['create', 'configmap', `${copy.name}-empty`, '-n', namespace]);

    const {runs} = await accountOf(workspace, `-n ${namespace} --yes --timeout 0`);
    expect(runs.map(({run, objects}) => [run, objects.map(({name}) => name)])).toEqual([
      [id, expect.arrayContaining([copy.name, `${copy.name}-config`, `kubectl-reconcile-${id}`])],
    ]);
    expect((await workspace.inCluster(id)).sort()).toEqual(
      [`${copy.name}-empty`, `${copy.name}-backup`, namespace, `widgets.${workspace.group}`].sort(),
    );
    const kept = (await workspace.listed(maps)).filter(({metadata}) => /adopted|labelled/.test(metadata.name));
    expect(kept.map(({metadata}) => metadata.ownerReferences)).toEqual([undefined, undefined]);
  });

  it.for([
    ['stress', ''],
    ['stress-same-namespace', ' --same-namespace'],
  ])('works with the least role for %s, and says what it could not look at', async ([role, more], {expect}) => {
    const workspace = await newWorkspace(plane);
    await workspace.installCrd();
    await workspace.runController('correct');
    const example = readFileSync(join(import.meta.dirname, `../../docs/examples/ci/rbac-${role}.yaml`), 'utf8');
    await plane.kubectl(['apply', '-n', workspace.namespace, '-f', '-'], {
      input: example.replace('example.com', workspace.group),
    });
    const as = `--as reconcile-${role}`;
    const {run, id} = await underWay(workspace, `${more} ${as}`);
    const flags = `${id} -n ${workspace.namespace} ${as} --yes`;
    const before = await workspace.inCluster(id);
    expect(before).not.toEqual([]);
    const {stdout} = await workspace.cleanup(flags, ELSEWHERE);
    expect(stdout).toMatch(/may still be active[^]*--force[^]*Could not list .*namespaces[^]*Nothing to remove/);
    expect(await workspace.inCluster(id)).toEqual(expect.arrayContaining(before));
    await kill(workspace, run);

    const {unseen} = await (more
      ? accountOf(workspace, `${flags} --force`, ELSEWHERE)
      : accountOf(workspace, `${as} --yes`));
    expect(unseen.anywhere).toContain('secrets');
    expect(unseen.outsideNamespace).toEqual(more ? ['configmaps', `widgets.${workspace.group}`] : []);
    expect(await workspace.inCluster(id)).toEqual([]);
  });

  it('removes the temporary folder of a process that has gone, and no other', async ({expect}) => {
    const workspace = await newWorkspace(plane);
    const [host, space, pid] = ownProcessIdentity().split('.');
    const owners = {
      gone: `${host}.${space}.${pid}.-1`,
      alive: ownProcessIdentity(),
      afar: `other.${space}.${pid}.-1`,
      mine: '',
    };
    const folders = Object.entries(owners).map(([name, stamp]) => {
      const folder = join(workspace.temp, `kubectl-reconcile-${name}`);
      mkdirSync(folder);
      if (stamp) writeFileSync(join(folder, '.owner'), stamp);
      return folder;
    });
    const account = await accountOf(workspace, `-n ${workspace.namespace} --yes`, {
      KUBECTL_RECONCILE_CACHE: workspace.folder,
    });
    expect(account.folders).toEqual([{path: folders[0], outcome: 'removed'}]);
    expect(folders.map((folder) => existsSync(folder))).toEqual([false, true, true, true]);
  });

  it.for([
    ['everything', /"everything" is not a run ID/],
    ['--force', /--force is for runs that you name/],
  ] as const)('refuses %s', async ([flags, message], {expect}) => {
    const {code, stderr} = await plane.kubectl(['reconcile', 'cleanup', flags]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
  });
});
