import {readFileSync, writeFileSync} from 'node:fs';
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
