import {appendFileSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {beforeAll, describe, expect, it} from 'vitest';
import {stringify} from 'yaml';
import type {Report} from '../../../src/model/report.js';
import {until, useControlPlane} from '../../support/control-plane.js';
import {folderOf} from '../../support/folder.js';
import {startWatch} from './start-watch.js';

const plane = useControlPlane();
const fixture = (name: string) => join(import.meta.dirname, 'fixtures', name);
const yaml = (objects: object[]) => objects.map((object) => stringify(object)).join('---\n');

async function run(args: string[], input?: string) {
  const {code, stdout, stderr} = await plane.kubectl(args, {input});
  if (code !== 0) throw new Error(stderr);
  return stdout;
}

const object = (apiVersion: string, kind: string, rest: object, metadata = {}) => ({
  ...{apiVersion, kind, metadata: {name: 'web', ...metadata}},
  ...rest,
});
const template = (image: string, spec = {}) => ({
  metadata: {labels: {app: 'web'}},
  spec: {containers: [{name: 'web', image}], ...spec},
});
const workload = (kind: string, image = 'example.invalid/web', spec = {}) =>
  object('apps/v1', kind, {spec: {selector: {matchLabels: {app: 'web'}}, template: template(image), ...spec}});
const configMap = (metadata = {}) => object('v1', 'ConfigMap', {data: {a: 'b'}}, metadata);
const kiln = (status: object) => object('example.com/v1', 'Kiln', {spec: {size: 1}, status});

async function apply(...objects: object[]) {
  const namespace = await plane.namespace();
  await run(['apply', `-n${namespace}`, '-f-'], yaml(objects));
  return namespace;
}

async function waitFor(namespace: string, target: string, timeout = '3s') {
  const args = ['reconcile-watch', target, `-n${namespace}`, '--until-converged', '--timeout', timeout, '-ojson'];
  return JSON.parse((await plane.kubectl(args)).stdout) as Report;
}

beforeAll(async () => {
  await run(['apply', '-f', fixture('kiln-crd.yaml')]);
  await run(['wait', '--for=condition=Established', 'crd/kilns.example.com']);
});

describe('manifests', () => {
  it('pass once their workload has converged, whatever else they hold, and the tree is shown', async () => {
    const [namespace, other] = [await plane.namespace(), await plane.namespace()];
    const objects = [
      {...workload('Deployment'), metadata: {name: 'web', namespace}},
      object('v1', 'Service', {spec: {selector: {app: 'web'}, ports: [{port: 80}]}}, {namespace}),
      configMap({namespace: other}),
      object('rbac.authorization.k8s.io/v1', 'ClusterRole', {}),
    ];
    const cwd = folderOf({'app.yaml': yaml(objects), 'kustomization.yaml': 'resources: [app.yaml]'});
    await run(['apply', '-k', cwd]);
    for (const given of ['-fapp.yaml', '-k.']) {
      const {code, stdout} = await plane.kubectl(['reconcile-watch', given, '--until-converged', '--timeout=90s'], {
        cwd,
      });
      expect(code, stdout).toBe(0);
      expect(stdout).toMatch(/│ Deployment [^]*│ └─ReplicaSet [^]*│ {3}└─Pod /);
      expect(stdout).toMatch(/ConfigMap .*nothing to wait/);
    }
  });

  it.each([
    [['-f-'], /configmaps "web" not found in namespace elsewhere/],
    [['-f-', '-nshop'], /is in namespace elsewhere, not shop/],
    [['-f-', '-A'], /--all-namespaces has no use/],
    [['all', '--until-converged'], /--until-converged needs a target/],
  ])('give a clear error for %j', async (args, message) => {
    const {code, stderr} = await plane.kubectl(['reconcile-watch', ...args], {
      input: yaml([configMap({namespace: 'elsewhere'})]),
    });
    expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
  });
});

it('passes an Ingress that was edited after it got its address', async () => {
  const backend = (name: string) => ({defaultBackend: {service: {name, port: {number: 80}}}});
  const namespace = await apply(object('networking.k8s.io/v1', 'Ingress', {spec: backend('a')}));
  const path = `/apis/networking.k8s.io/v1/namespaces/${namespace}/ingresses/web`;
  const body = {status: {loadBalancer: {ingress: [{ip: '192.0.2.1'}]}}};
  await plane.cluster.request('PATCH', `${path}/status`, {body, query: {fieldManager: 'ingress-controller'}});
  await sleep(1000);
  await run(['patch', 'ingress/web', `-n${namespace}`, '-p', JSON.stringify({spec: backend('b')})]);
  expect((await waitFor(namespace, 'ingress/web', '60s')).verdict).toBe('pass');
});

describe('the root cause', () => {
  it('is a Pod that cannot pull its image, and is named while waiting', async () => {
    const namespace = await apply(workload('Deployment', 'example.invalid/no-such-image'));
    await until(async () => /ErrImagePull|ImagePullBackOff/.test(await run(['get', 'pods', `-n${namespace}`])));
    const args = ['reconcile-watch', 'deploy/web', `-n${namespace}`, '--until-converged', '--timeout=3s'];
    const {code, stdout, stderr} = await plane.kubectl(args);
    expect(code).toBe(1);
    expect(stderr).toMatch(/Waiting for Deployment web: .*Pod web-\S+ container web is waiting/);
    expect(stdout).toMatch(/Cause: Pod web-\S+ container web is waiting:\s+(ErrImagePull|ImagePullBackOff)/);
    expect(stdout).not.toContain('raise --timeout');
  });

  it.each(['Deployment', 'StatefulSet'])('is an exceeded quota, for a %s', async (kind) => {
    const namespace = await apply(object('v1', 'ResourceQuota', {spec: {hard: {pods: '0'}}}));
    await run(['wait', `-n${namespace}`, '--for=jsonpath={.status.hard.pods}=0', 'quota/web']);
    await run(['apply', `-n${namespace}`, '-f-'], yaml([workload(kind)]));
    await until(async () => (await run(['get', 'events', `-n${namespace}`])).includes('exceeded quota'));
    const {findings} = await waitFor(namespace, `${kind}/web`);
    expect(findings).toMatchObject([{rule: 'not-converged', details: [expect.stringContaining('exceeded quota')]}]);
  });
});

describe('no pass', () => {
  it('for a status that shows trouble beside a sign of health', async () => {
    await run(['create', 'namespace', 'orchard']);
    await run(['apply', '-f', fixture('not-healthy-objects.yaml')]);
    const {verdict, objects} = await waitFor('orchard', 'kilns');
    expect([verdict, objects.length]).toEqual(['fail', 5]);
    expect(objects.filter(({state}) => state === 'converged')).toEqual([]);
  });

  it.each([
    ['deploy/web', workload('Deployment', undefined, {paused: true}), 'it is paused'],
    [
      'job/web',
      object('batch/v1', 'Job', {spec: {suspend: true, template: template('a', {restartPolicy: 'Never'})}}),
      'it is suspended',
    ],
    ['svc/web', object('v1', 'Service', {spec: {type: 'LoadBalancer', ports: [{port: 80}]}}), 'has no address'],
    ['kiln/web', kiln({observedGeneration: 1}), 'says that it is healthy'],
  ])('for an unfinished %s', async (target, manifest, reason) => {
    const report = await waitFor(await apply(manifest), target);
    expect(report).toMatchObject({verdict: 'inconclusive', reasons: [expect.stringContaining(reason)]});
  });

  it('for a Ready that was written before the spec, until it is written again', async () => {
    const namespace = await apply(object('example.com/v1', 'Kiln', {spec: {size: 1}}));
    const patch = (manager: string, body: object) =>
      run([
        'patch',
        'kiln/web',
        `-n${namespace}`,
        `--field-manager=${manager}`,
        '--type=merge',
        '-p',
        JSON.stringify(body),
      ]);
    await patch('operator', {status: {ready: true, size: 1}});
    // managedFields has whole seconds.
    await sleep(1000);
    await patch('kubectl-edit', {spec: {size: 2}});
    expect((await waitFor(namespace, 'kiln/web')).reasons).toEqual([
      expect.stringContaining('spec is newer than its status'),
    ]);
    await patch('operator', {status: {size: 2}});
    expect((await waitFor(namespace, 'kiln/web', '60s')).verdict).toBe('pass');
  });
});

it('counts a logged AlreadyExists on an object with no owner, if the line names the target', async () => {
  const namespace = await apply(kiln({ready: true}), configMap({name: 'settings'}));
  const log = join(folderOf({log: ''}), 'log');
  const watching = await startWatch(plane, ['kiln/web', `-n${namespace}`, '--logs', log]);
  for (const name of ['other', 'web']) {
    const error = 'configmaps "settings" already exists';
    appendFileSync(log, `${JSON.stringify({level: 'error', msg: 'Reconciler error', namespace, name, error})}\n`);
  }
  await watching.waitFor(/"type":"conflict"/);
  expect((await watching.interrupt()).report.counts.alreadyExists).toBe(1);
});
