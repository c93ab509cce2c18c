import {readFileSync} from 'node:fs';
import {expect, it} from 'vitest';
import {nameOf, type KubeObject} from '../../../../src/model/object.js';
import {discoveryOf} from '../../../../src/kube/discovery.js';
import {chooseSubjects} from '../../../../src/run/stress/subject/choose-subjects.js';
import {servedBy} from '../../../../src/run/stress/subject/definitions.js';
import {splitManifests} from '../../../../src/run/stress/subject/find-operator.js';
import {planInstallation} from '../../../../src/run/stress/subject/installation.js';
import {parseManifests} from '../../../../src/run/stress/subject/manifests.js';
import {withOrigin} from '../../../../src/run/stress/subject/origin.js';
import type {SplitRequest} from '../../../../src/run/stress/subject/split.js';
import {manifest} from '../../../support/controllers.js';

const BUILT_IN = {
  v1: 'Namespace* ServiceAccount ConfigMap Secret Service',
  'apps/v1': 'Deployment',
  'batch/v1': 'Job',
  'autoscaling/v2': 'HorizontalPodAutoscaler',
  'networking.k8s.io/v1': 'NetworkPolicy',
  'rbac.authorization.k8s.io/v1': 'ClusterRole* ClusterRoleBinding*',
  'admissionregistration.k8s.io/v1': 'MutatingWebhookConfiguration*',
  'apiextensions.k8s.io/v1': 'CustomResourceDefinition*',
};
const builtIn = Object.entries(BUILT_IN).flatMap(([apiVersion, kinds]) =>
  kinds.split(' ').map((word) => {
    const [kind, [version = '', group = '']] = [word.replace('*', ''), apiVersion.split('/').reverse()];
    const [singular, plural] = [kind.toLowerCase(), `${kind.toLowerCase()}s`];
    const type = {
      resource: group ? `${plural}.${group}` : plural,
      plural,
      apiVersion,
      kind,
      namespaced: kind === word,
      verbs: [],
    };
    return {type, group, version, singular, shortNames: []};
  }),
);

const INSTALLATION = readFileSync(manifest('installation.yaml'), 'utf8');
const object = (apiVersion: string, kind: string, name: string, spec = {}) => ({
  apiVersion,
  kind,
  metadata: {name},
  spec,
});
const crd = (kind: string, group = 'example.com') =>
  object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `${kind.toLowerCase()}s.${group}`, {
    group,
    names: {kind, plural: `${kind.toLowerCase()}s`},
    versions: [{name: 'v1', served: true}],
  });
const widget = (name: string, spec = {}) => object('example.com/v1', 'Widget', name, spec);
const inFolder = (file: string, ...objects: KubeObject[]) =>
  objects.map((each) => withOrigin(each, {via: 'folder', given: 'samples', file, line: 1}));
const installing = (text = INSTALLATION) => parseManifests(text, 'install.yaml');

async function choose(manifests: KubeObject[], more: Partial<SplitRequest> = {}) {
  const crds = manifests.filter(({kind}) => kind === 'CustomResourceDefinition');
  const discovery = discoveryOf({served: [...builtIn, ...crds.flatMap(servedBy)], broken: []});
  const request = {manifests, discovery, target: [], hasCommand: true, home: 'default', ...more};
  const split = splitManifests(request);
  const notes: string[] = [];
  const origin = () => Promise.reject(new Error());
  const subjects = await chooseSubjects({
    ...request,
    manifests: split.rest,
    with: [],
    origin,
    note: (text) => notes.push(text),
  });
  const copied = subjects.map(({target, inputs}) => [target, ...inputs].map((each) => nameOf(each.object)).join(', '));
  return {
    split,
    notes,
    copied,
    plan: (sandbox?: string) => planInstallation(split, {...request, replacesOperator: true, resources: [], sandbox}),
  };
}

it('copies nothing of the installation, and creates it only in a sandbox', async () => {
  const {copied, split, plan} = await choose([crd('Widget'), ...(await installing()), ...inFolder('a', widget('a'))]);
  expect([copied, split.pod?.container.name]).toEqual([['Widget a'], 'manager']);
  expect(
    plan('kubeconfig')
      .objects.map((each) => each.object.kind)
      .join(' '),
  ).toBe('Namespace ServiceAccount ClusterRole ClusterRoleBinding ConfigMap Secret NetworkPolicy');
  expect(plan()).toMatchObject({objects: [], operator: {webhooks: undefined, sandbox: undefined}});
  expect(plan().notes.join()).toMatch(/with your credentials.*only with --sandbox/);
});

it("finds a sample and its input in the installation's own file", async () => {
  const own = [widget('a', {secretName: 'key'}), object('v1', 'Secret', 'key')].map((each) => JSON.stringify(each));
  const {copied} = await choose([crd('Widget'), ...(await installing([INSTALLATION, ...own].join('\n---\n')))]);
  expect(copied).toEqual(['Widget a, Secret key']);
});

it('chooses the sample of a built-in kind, and no part of the chart', async () => {
  const {copied, split} = await choose([
    ...inFolder('a', object('v1', 'ConfigMap', 'mirrored')),
    ...(await installing()),
  ]);
  expect([copied, split.workload?.object.metadata.name]).toEqual([['ConfigMap mirrored'], 'manager']);
});

it('takes an application for no operator when there is no command', async () => {
  const application = (await installing()).filter(({kind}) => kind !== 'Certificate');
  const {split} = await choose(application, {hasCommand: false, target: ['configmap/settings']});
  expect(split.installation).toEqual([]);
});

it('keeps an application that only reads the target as an input, with a command too', async () => {
  const reader = (await installing(INSTALLATION.replace(/verbs: \[.*?\]/g, 'verbs: [get, list, watch]'))).filter(
    ({kind}) => /^(?:ServiceAccount|ClusterRole|Deployment|ConfigMap)/.test(kind),
  );
  const {split, copied} = await choose(reader, {target: ['configmap/settings']});
  expect(split.installation).toEqual([]);
  expect(copied).toEqual([expect.stringMatching(/^ConfigMap settings, .*Deployment manager/)]);
});

it("stresses cert-manager's kind when it is the operator's own", async () => {
  const text = INSTALLATION.replace(
    '[example.com], resources: [widgets,',
    '[cert-manager.io], resources: [certificates,',
  );
  const sample = object('cert-manager.io/v1', 'Certificate', 'mine');
  const {copied} = await choose([
    crd('Certificate', 'cert-manager.io'),
    ...(await installing(text)),
    ...inFolder('a', sample),
  ]);
  expect(copied).toEqual(['Certificate mine']);
});

it('asks which of two workloads is the operator', async () => {
  const twin = await installing(
    INSTALLATION.replace('Deployment\nmetadata: {name: manager', 'Deployment\nmetadata: {name: twin'),
  );
  const manifests = [
    crd('Widget'),
    ...(await installing()),
    ...twin.filter(({kind}) => kind === 'Deployment'),
    widget('a'),
  ];
  await expect(choose(manifests)).rejects.toThrow('--operator: deployment/manager, deployment/twin');
  const {split} = await choose(manifests, {operator: 'deployment/twin/kube-rbac-proxy'});
  expect([split.pod?.name, split.pod?.container.args]).toEqual(['twin-0', ['--wrong']]);
  await expect(choose(manifests, {operator: 'deployment/twin/x'})).rejects.toThrow(
    /install\.yaml:\d+: .*no container "x"/,
  );
  await expect(choose(manifests, {operator: 'deployment/x'})).rejects.toThrow('no such workload');
});

it('gives each sample of a folder its own inputs, and takes every kind before a second sample', async () => {
  const {copied, notes} = await choose([
    crd('Widget'),
    crd('Gadget'),
    ...inFolder('a', widget('same', {size: 1, secretName: 'key'})),
    ...inFolder('b', widget('same', {size: 1}), object('v1', 'ConfigMap', 'near')),
    ...inFolder('c', object('example.com/v1', 'Gadget', 'big', {a: 1, b: 2, c: 3})),
    ...inFolder('d', object('v1', 'Secret', 'key')),
    ...inFolder('e', object('autoscaling/v2', 'HorizontalPodAutoscaler', 'scaler', {target: 'same'})),
  ]);
  expect(copied).toEqual(['Widget same, ConfigMap near', 'Gadget big', 'Widget same, Secret key']);
  expect(notes).toEqual([expect.stringContaining('e:1: Skipped HorizontalPodAutoscaler scaler')]);
});

it('does not stress an input in place of a sample whose CRD is missing', async () => {
  const folder = inFolder('a', widget('a'), object('v1', 'ConfigMap', 'b'));
  await expect(choose(folder)).rejects.toThrow('a:1: The server does not serve Widget');
});
