import {appendFileSync, readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {describe, it} from 'vitest';
import {until, useControlPlane} from '../support/control-plane.js';
import {stdoutOf} from '../support/stdout-of.js';
import {ELSEWHERE, LEASES, newWorkspace} from './stress-workspace.js';

const plane = useControlPlane();
const QUICK = '--scenario metadata --same-namespace --request-timeout 0';
const FIRST_COPY = /^POST \S*widgets\?/;

describe.concurrent('on a cluster that others use', () => {
  it('two runs with a controller each take turns, and the last removes the CRD', async ({expect}) => {
    const workspace = await newWorkspace(plane);
    const first = await workspace.stress(QUICK, await workspace.controller('correct'), {hold: FIRST_COPY});
    await first.untilHeld();
    const second = await workspace.stress(QUICK, await workspace.controller('correct'), {hold: FIRST_COPY});
    await second.waitFor(new RegExp(`Waiting for run ${await first.id()} to end`));
    const {uid} = (await workspace.getCrd()).metadata;
    first.relay.release();
    expect(await first.done, first.output()).toMatchObject({code: 0});
    await second.untilHeld();
    const {stdout} = await workspace.cleanup(`${await first.id()} --yes`);
    expect(stdout).toContain(`stays: run ${await second.id()} needs it`);
    expect((await workspace.getCrd()).metadata.uid).toBe(uid);

    second.relay.release();
    expect(await second.done, second.output()).toMatchObject({code: 0});
    expect([
      ...(await workspace.inCluster(await first.id())),
      ...(await workspace.inCluster(await second.id())),
    ]).toEqual([]);
    expect(first.output() + second.output()).not.toContain('Not everything');
  });

  it('two runs share a controller side by side, and the one that installed the CRD may end first', async ({expect}) => {
    const workspace = await newWorkspace(plane);
    const first = await workspace.stress(QUICK, [], {hold: FIRST_COPY});
    await first.untilHeld();
    await workspace.runController('correct');
    const second = await workspace.stress(QUICK, [], {hold: /^PATCH \S*widgets\/.*touched/});
    await until(() => second.relay.writes.some((line) => FIRST_COPY.test(line)));
    first.relay.release();
    await first.done;
    expect(await workspace.getCrd()).toBeDefined();

    second.relay.release();
    for (const run of [first, second]) expect(await run.done, run.output()).toMatchObject({code: 0});
    expect(await workspace.getCrd()).toBeUndefined();
  });

  it('a CRD that was there is not changed, though -f has another version of it', async ({expect}) => {
    const workspace = await newWorkspace(plane);
    await workspace.installCrd();
    const before = await workspace.getCrd();
    writeFileSync(workspace.crd, readFileSync(workspace.crd, 'utf8').replace('name: Size', 'name: Bulk'));
    const run = await workspace.stress(QUICK, await workspace.controller('correct'));
    expect(await run.done, run.output()).toMatchObject({code: 0});
    expect(await workspace.getCrd()).toEqual(before);
    expect(run.relay.writes.filter((line) => /^\w+ \S*customresourcedefinitions/.test(line))).toEqual([]);
  });

  it("a CRD stays once it holds the user's object, and later runs take it for the user's", async ({expect}) => {
    const workspace = await newWorkspace(plane);
    const idle = ['sleep', '600'];
    const run = await workspace.stress(QUICK, idle);
    await run.waitFor(/Waiting for the controller/);
    await stdoutOf(plane.kubectl(['apply', '-n', workspace.namespace, '-f', workspace.sample]));
    run.signal('SIGINT');
    const {stderr} = await run.done;
    expect(stderr).toContain(`widgets.${workspace.group}: it holds Widget sample in ${workspace.namespace}`);
    expect(stderr).toContain(`kubectl reconcile cleanup ${await run.id()}`);
    expect((await workspace.cleanup(`${await run.id()} --yes`)).stdout).toMatch(
      /stays: it holds Widget sample[^]*Nothing to/,
    );

    await plane.cluster.request('DELETE', `${workspace.widgets}/sample`);
    const later = await workspace.stress(QUICK, idle);
    await later.waitFor(/Waiting for the controller/);
    later.signal('SIGINT');
    expect(await later.done, later.output()).toMatchObject({code: 3});
    expect(await workspace.getCrd()).toBeDefined();

    expect(await workspace.cleanup(`${await run.id()} --yes`, ELSEWHERE)).toMatchObject({code: 0});
    expect(await workspace.getCrd()).toBeUndefined();
  });

  it("an object of the user's outlives the copies that the controller made its owners", async ({expect}) => {
    const workspace = await newWorkspace(plane);
    await stdoutOf(plane.kubectl(['create', 'secret', 'generic', 'mine', '-n', workspace.namespace]));
    appendFileSync(workspace.sample, '  secretName: mine\n');
    const flags = '--scenario metadata,delete --same-namespace --allow-reference secret/mine --unconfined';
    const run = await workspace.stress(flags, await workspace.controller('adopts-secret'));
    expect((await run.done).code, run.output()).toBeOneOf([0, 1, 3]);
    expect(run.output()).toMatch(/has\s+adopted\s+Secret\s+mine/);
    expect(await workspace.inCluster(await run.id())).toEqual([]);
    const [secret] = await workspace.listed(`/api/v1/namespaces/${workspace.namespace}/secrets`);
    expect([secret?.metadata.name, secret?.metadata.ownerReferences]).toEqual(['mine', undefined]);
  });

  it('a namespace that the run installed stays once any client has put something in it', async ({expect}) => {
    const workspace = await newWorkspace(plane);
    const [used, unused] = ['used', 'unused'].map((word) => `${workspace.namespace}-${word}`);
    const items = [used, unused].map((name) => ({apiVersion: 'v1', kind: 'Namespace', metadata: {name}}));
    const file = join(workspace.folder, 'namespaces.json');
    writeFileSync(file, JSON.stringify({apiVersion: 'v1', kind: 'List', items}));
    const run = await workspace.stress(QUICK, ['sleep', '600'], {more: ['-f', file]});
    await run.waitFor(/Waiting for the controller/);
    const [body, query] = [{metadata: {name: 'data'}, data: {a: 'b'}}, {fieldManager: 'OpenAPI-Generator'}];
    await plane.cluster.request('POST', `/api/v1/namespaces/${used}/configmaps`, {body, query});
    run.signal('SIGINT');
    expect((await run.done).stderr).toContain(`it holds ConfigMap data in ${used}\n`);
    expect(await workspace.inCluster(await run.id())).toEqual([used]);
  });

  it('a run whose Lease is taken away gives no verdict', async ({expect}) => {
    const workspace = await newWorkspace(plane);
    const run = await workspace.stress(QUICK, ['sleep', '600']);
    await run.waitFor(/Waiting for the controller/);
    const lease = `${LEASES}/namespaces/${workspace.namespace}/leases/kubectl-reconcile-${await run.id()}`;
    await plane.cluster.request('DELETE', lease);
    expect(await run.done).toMatchObject({code: 3});
    expect(run.report().reasons).toEqual([expect.stringMatching(/Lease was removed/)]);
  });
});
