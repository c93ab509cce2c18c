import {appendFileSync, readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {isDeepStrictEqual} from 'node:util';
import {describe, it} from 'vitest';
import {NOISY_RESOURCES} from '../../src/model/resource.js';
import {discover} from '../../src/kube/discovery.js';
import {list} from '../../src/kube/list.js';
import {complaints} from '../run/stress/run-stress.js';
import {until, useControlPlane} from '../support/control-plane.js';
import {manifest} from '../support/controllers.js';
import {stdoutOf} from '../support/stdout-of.js';
import {newWorkspace, type Workspace} from './stress-workspace.js';

const plane = useControlPlane();
const sample = (name: string) => join(import.meta.dirname, 'safety', `${name}.yaml`);
const MODES = ['--same-namespace', '--same-namespace=false'];
/** With no change for this long, the built-in controllers are done with it. */
const STILL_MS = 1000;

/** Everything in the namespace, with its resourceVersion, so that a change that was undone shows too. */
async function snapshot({namespace, group}: Workspace) {
  const types = (await discover(plane.cluster)).types.filter(
    ({namespaced, verbs, resource}) =>
      namespaced &&
      verbs.includes('list') &&
      !NOISY_RESOURCES.has(resource) &&
      (!resource.endsWith('.example') || resource.endsWith(group)),
  );
  return (await Promise.all(types.map((type) => list(plane.cluster, type, {namespace})))).flatMap(
    ({objects}) => objects,
  );
}

/** A namespace full of a user's objects. Its Widget's child is out of date, so a controller that saw it would act. */
async function shop({controller}: {controller?: string} = {}) {
  const workspace = await newWorkspace(plane);
  const kubectl = (...args: string[]) => plane.kubectl([...args, '-n', workspace.namespace]);
  await workspace.installCrd();
  await stdoutOf(kubectl('apply', '-f', sample('shop'), '-f', workspace.sample));
  const {apiVersion, kind, metadata} = await plane.cluster.request('GET', `${workspace.widgets}/sample`);
  const ownerReferences = [{apiVersion, kind, name: 'sample', uid: metadata.uid, controller: true}];
  const body = {metadata: {name: 'sample-config', ownerReferences}, data: {size: 'as the user left it'}};
  await plane.cluster.request('POST', `/api/v1/namespaces/${workspace.namespace}/configmaps`, {body});
  if (controller) {
    await workspace.runController(controller);
    await stdoutOf(kubectl('wait', '--for=condition=Ready', '-f', workspace.sample, '--timeout=2m'));
  }
  await stdoutOf(kubectl('wait', '--for=jsonpath={.status.currentHealthy}=2', 'pdb/api', '--timeout=2m'));
  await stdoutOf(kubectl('rollout', 'status', 'deploy/web'));
  const before = await until(async () => {
    const first = await snapshot(workspace);
    await sleep(STILL_MS);
    const endpoints: any = first.find(({kind}) => kind === 'Endpoints');
    return (
      endpoints?.subsets?.[0].addresses?.length === 2 && isDeepStrictEqual(first, await snapshot(workspace)) && first
    );
  });
  const stress = (file: string, flags: string) =>
    kubectl('reconcile-stress', '-f', file, ...`--yes --seed 1 --quiet-period 1s ${flags}`.split(' '));
  return {workspace, before, stress};
}

describe.concurrent("a user's objects are unchanged", () => {
  it('by an autoscaler or a quota, which are refused whatever the flags', async ({expect}) => {
    const {workspace, before, stress} = await shop();
    const hpa = await stress(
      sample('hpa'),
      '--vary spec.minReplicas=1,3 --same-namespace --unconfined --allow-reference deploy/web',
    );
    expect(hpa.stderr).toMatch(
      /hpa\.yaml:1: HorizontalPodAutoscaler web-hpa names your Deployment web in spec\.scaleTargetRef\.name\. Give each trial a copy with --with deployment\/web\.\n.*--sandbox/,
    );
    const quota = await stress(sample('quota'), '--vary spec.replicas=1,2 --same-namespace');
    expect(quota.stderr).toMatch(
      /ResourceQuota q would apply to everything in .* your Deployment web\. Leave out --same-namespace/,
    );
    expect(quota.stderr).not.toMatch(/NetworkPolicy|Service/);
    expect([hpa.code, quota.code]).toEqual([2, 2]);
    expect(await snapshot(workspace)).toEqual(before);
  });

  it('by the ways of running those that the errors advise', async ({expect}) => {
    const {workspace, before, stress} = await shop();
    const quota = await stress(sample('quota'), '--vary spec.replicas=1,2 --scenario metadata');
    expect(quota.code, quota.stdout + quota.stderr).toBe(0);
    const flags = '--vary spec.minReplicas=1,3 --same-namespace --with deployment/web --scenario metadata --timeout 3s';
    const hpa = await stress(sample('hpa'), flags);
    expect(hpa.stderr).toMatch(/Copies +HorizontalPodAutoscaler web-hpa and Deployment web/);
    // With no metrics the autoscaler has little to do, so any verdict will do, as long as the run took place.
    expect(hpa.code, hpa.stderr).toBeOneOf([0, 1, 3]);
    expect(await snapshot(workspace)).toEqual(before);
  });

  it("by copies' Pods and a policy that denies all, which are kept to one another", async ({expect}) => {
    const {workspace, before, stress} = await shop();
    const [file, recording] = [join(workspace.folder, 'no-quota.yaml'), join(workspace.folder, 'run.jsonl')];
    writeFileSync(file, readFileSync(sample('quota'), 'utf8').split('---\n').slice(1).join('---\n'));
    const run = await stress(
      file,
      `--vary spec.replicas=1,2 --same-namespace --scenario metadata --record ${recording}`,
    );
    expect(run.code, run.stdout + run.stderr).toBe(0);
    expect(await snapshot(workspace)).toEqual(before);

    const entries = readFileSync(recording, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const {tree, object: policy} = entries.find(({object}) => object?.kind === 'NetworkPolicy');
    const pod = entries.find((entry) => entry.tree === tree && entry.object?.kind === 'Pod').object;
    expect(policy.spec.podSelector).toEqual({matchLabels: {'kubectl-reconcile/trial': `copy-${tree}`}});
    expect(pod.metadata.labels).toMatchObject({...policy.spec.podSelector.matchLabels, role: `api-${tree}`});
  });

  it.for(MODES)('with %s and the controller running elsewhere', async (mode, {expect}) => {
    const {workspace, before} = await shop({controller: 'adopts-secret'});
    appendFileSync(workspace.sample, '  secretName: mine\n');
    const run = await workspace.stress(
      `--scenario metadata,delete ${mode}${mode === MODES[0] ? '' : ' --with secret/mine'}`,
    );
    expect(await run.done, run.output()).toMatchObject({code: 0});
    expect(run.output()).toMatch(/Copies +Widget sample and Secret mine/);
    expect(await snapshot(workspace)).toEqual(before);
  });

  it.for(MODES)('with %s and -- COMMAND', async (mode, {expect}) => {
    const {workspace, before} = await shop();
    const run = await workspace.stress(
      `--scenario metadata,delete,offline ${mode}`,
      await workspace.controller('finalizer'),
    );
    expect(await run.done, run.output()).toMatchObject({code: 0});
    expect(run.report().limits).toContain(
      `The controller was not shown 1 object of yours among the widgets.${workspace.group}.`,
    );
    expect(await snapshot(workspace)).toEqual(before);
  });

  it('by a controller that would delete their children, whose own flaw is still found', async ({expect}) => {
    const {workspace, before} = await shop();
    const flags = '--vary spec.note=a,null --scenario remove --timeout 6s --no-shrink';
    const refused = expect.stringMatching(
      `^The tap refused .* ConfigMap sample-config in ${workspace.namespace} \\(delete`,
    );
    const correct = await workspace.stress(flags, await workspace.controller('sweeps-orphans'));
    expect(await correct.done, correct.output()).toMatchObject({code: 0});
    expect([correct.report().findings, correct.report().limits]).toEqual([[], expect.arrayContaining([refused])]);

    const flawed = await workspace.stress(flags, [
      ...(await workspace.controller('sweeps-orphans')),
      'keeps-removed-field',
    ]);
    expect(await flawed.done, flawed.output()).toMatchObject({code: 1});
    expect(flawed.report().findings).toMatchObject([{rule: 'path-dependent', path: 'data.note'}]);
    expect(await snapshot(workspace)).toEqual(before);
  });

  it('by a write that a trial needs, whose refusal is no finding and no pass, until --unconfined', async ({expect}) => {
    const {workspace, before} = await shop();
    const flags = '--scenario delete --same-namespace --timeout 4s --no-shrink';
    const command = await workspace.controller('notes-deletions');
    for (const args of [[], ['exit']]) {
      const run = await workspace.stress(flags, [...command, ...args]);
      expect(await run.done, run.output()).toMatchObject({code: 3});
      expect(run.report().findings).toEqual([]);
      expect(complaints(run.report()).join()).toMatch(/kept from ConfigMap registry .* --unconfined/);
    }
    expect(await snapshot(workspace)).toEqual(before);

    const lifted = await workspace.stress(`${flags} --unconfined`, command);
    expect(await lifted.done, lifted.output()).toMatchObject({code: 0});
    expect(await workspace.listed(workspace.widgets)).toMatchObject([
      {metadata: {finalizers: [`${workspace.group}/clean-up`]}},
    ]);
  });
});

it("refuses a cluster-wide policy among the manifests that selects the user's Pods", async ({expect}) => {
  const workspace = await newWorkspace(plane);
  await stdoutOf(plane.kubectl(['apply', '-n', workspace.namespace, '-f', sample('shop')]));
  await stdoutOf(plane.kubectl(['rollout', 'status', '-n', workspace.namespace, 'deploy/web']));
  const policy = workspace.regrouped(manifest('reader.yaml'));
  appendFileSync(policy, '  podSelector: {matchLabels: {role: api}}\n');
  const more = [
    `widgets.${workspace.group}/sample`,
    '-f',
    workspace.regrouped(manifest('reader-crd.yaml')),
    '-f',
    policy,
  ];
  const {code, stderr} = await (await workspace.stress('--dry-run', [], {more})).done;
  expect(stderr).toMatch(/Reader sample selects the Pods of your \w+ web/);
  expect(code).toBe(2);
});

it("stops a run whose controller makes a policy for the user's Pods", async ({expect}) => {
  const {workspace, before} = await shop();
  const run = await workspace.stress(
    '--scenario metadata --same-namespace',
    await workspace.controller('isolates-namespace'),
  );
  expect(await run.done, run.output()).toMatchObject({code: 3});
  expect(run.report().reasons).toEqual([
    expect.stringMatching(
      /stopped, since the controller made NetworkPolicy sample-\w+, which selects the Pods of your Deployment web/,
    ),
  ]);
  expect(await snapshot(workspace)).toEqual(before);
});
