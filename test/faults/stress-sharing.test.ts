import {appendFileSync, readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {describe, it} from 'vitest';
import {until, useControlPlane} from '../support/control-plane.js';
import {ELSEWHERE, LEASES, newSite} from './stress-site.js';

const plane = useControlPlane();
const QUICK = '--scenario metadata --same-namespace --request-timeout 0';
const FIRST_COPY = /^POST \S*widgets\?/;

describe.concurrent('on a cluster that others use', () => {
  it('two runs with a controller each take turns, and the last removes the CRD', async ({expect}) => {
    const site = await newSite(plane);
    const first = await site.stress(QUICK, await site.controller('correct'), {hold: FIRST_COPY});
    await first.untilHeld();
    const second = await site.stress(QUICK, await site.controller('correct'), {hold: FIRST_COPY});
    await second.waitFor(new RegExp(`Waiting for run ${await first.id()} to end`));
    const {uid} = (await site.getCrd()).metadata;
    first.relay.release();
    expect(await first.done, first.output()).toMatchObject({code: 0});
    await second.untilHeld();
    const {stdout} = await site.cleanup(`${await first.id()} --yes`);
    expect(stdout).toContain(`stays: run ${await second.id()} needs it`);
    expect((await site.getCrd()).metadata.uid).toBe(uid);

    second.relay.release();
    expect(await second.done, second.output()).toMatchObject({code: 0});
    expect([...(await site.inCluster(await first.id())), ...(await site.inCluster(await second.id()))]).toEqual([]);
    expect(first.output() + second.output()).not.toContain('Not everything');
  });

  it('two runs share a controller side by side, and the one that installed the CRD may end first', async ({expect}) => {
    const site = await newSite(plane);
    const first = await site.stress(QUICK, [], {hold: FIRST_COPY});
    await first.untilHeld();
    await site.runController('correct');
    const second = await site.stress(QUICK, [], {hold: /^PATCH \S*widgets\/.*touched/});
    await until(() => second.relay.writes.some((line) => FIRST_COPY.test(line)));
    first.relay.release();
    await first.done;
    expect(await site.getCrd()).toBeDefined();

    second.relay.release();
    for (const run of [first, second]) expect(await run.done, run.output()).toMatchObject({code: 0});
    expect(await site.getCrd()).toBeUndefined();
  });

  it('a CRD that was there is not changed, though -f has another version of it', async ({expect}) => {
    const site = await newSite(plane);
    await site.installCrd();
    const before = await site.getCrd();
    writeFileSync(site.crd, readFileSync(site.crd, 'utf8').replace('name: Size', 'name: Bulk'));
    const run = await site.stress(QUICK, await site.controller('correct'));
    expect(await run.done, run.output()).toMatchObject({code: 0});
    expect(await site.getCrd()).toEqual(before);
    expect(run.relay.writes.filter((line) => /^\w+ \S*customresourcedefinitions/.test(line))).toEqual([]);
  });

  it("a CRD stays once it holds the user's object, and later runs take it for the user's", async ({expect}) => {
    const site = await newSite(plane);
    const idle = ['sleep', '600'];
    const run = await site.stress(QUICK, idle);
    await run.waitFor(/Waiting for the controller/);
    await plane.kubectl(['apply', '-n', site.namespace, '-f', site.sample]);
    run.signal('SIGINT');
    const {stderr} = await run.done;
    expect(stderr).toContain(`widgets.${site.group}: it holds Widget sample in ${site.namespace}`);
    expect(stderr).toContain(`kubectl reconcile cleanup ${await run.id()}`);
    expect((await site.cleanup(`${await run.id()} --yes`)).stdout).toMatch(
      /stays: it holds Widget sample[^]*Nothing to/,
    );

    await plane.cluster.request('DELETE', `${site.widgets}/sample`);
    const later = await site.stress(QUICK, idle);
    await later.waitFor(/Waiting for the controller/);
    later.signal('SIGINT');
    await later.done;
    expect(await site.getCrd()).toBeDefined();

    expect(await site.cleanup(`${await run.id()} --yes`, ELSEWHERE)).toMatchObject({code: 0});
    expect(await site.getCrd()).toBeUndefined();
  });

  it("an object of the user's outlives the copies that the controller made its owners", async ({expect}) => {
    const site = await newSite(plane);
    await plane.kubectl(['create', 'secret', 'generic', 'mine', '-n', site.namespace]);
    appendFileSync(site.sample, '  secretName: mine\n');
    const flags = '--scenario metadata,delete --same-namespace';
    const run = await site.stress(flags, await site.controller('adopts-secret'));
    await run.done;
    expect(run.output()).toMatch(/has\s+adopted\s+Secret\s+mine/);
    expect(await site.inCluster(await run.id())).toEqual([]);
    const [secret] = await site.listed(`/api/v1/namespaces/${site.namespace}/secrets`);
    expect([secret?.metadata.name, secret?.metadata.ownerReferences]).toEqual(['mine', undefined]);
  });

  it('a namespace that the run installed stays once any client has put something in it', async ({expect}) => {
    const site = await newSite(plane);
    const [used, unused] = ['used', 'unused'].map((word) => `${site.namespace}-${word}`);
    const items = [used, unused].map((name) => ({apiVersion: 'v1', kind: 'Namespace', metadata: {name}}));
    const file = join(site.folder, 'namespaces.json');
    writeFileSync(file, JSON.stringify({apiVersion: 'v1', kind: 'List', items}));
    const run = await site.stress(QUICK, ['sleep', '600'], {more: ['-f', file]});
    await run.waitFor(/Waiting for the controller/);
    const [body, query] = [{metadata: {name: 'data'}, data: {a: 'b'}}, {fieldManager: 'OpenAPI-Generator'}];
    await plane.cluster.request('POST', `/api/v1/namespaces/${used}/configmaps`, {body, query});
    run.signal('SIGINT');
    expect((await run.done).stderr).toContain(`it holds ConfigMap data in ${used}\n`);
    expect(await site.inCluster(await run.id())).toEqual([used]);
  });

  it('a run whose Lease is taken away gives no verdict', async ({expect}) => {
    const site = await newSite(plane);
    const run = await site.stress(QUICK, ['sleep', '600']);
    await run.waitFor(/Waiting for the controller/);
    const lease = `${LEASES}/namespaces/${site.namespace}/leases/kubectl-reconcile-${await run.id()}`;
    await plane.cluster.request('DELETE', lease);
    expect(await run.done).toMatchObject({code: 3});
    expect(run.report().reasons).toEqual([expect.stringMatching(/Lease was removed/)]);
  });
});
