import {dirname, join} from 'node:path';
import {afterEach, beforeAll, beforeEach, expect, it, vi} from 'vitest';
import {readManifests, type Reading} from '../../../../src/run/stress/subject/manifests.js';
import {originOf} from '../../../../src/run/stress/subject/origin.js';
import {kubectl} from '../../../support/control-plane.js';
import {folderOf} from '../../../support/folder.js';
import {findHelm} from '../../../support/helm.js';

let helm: string;
beforeAll(async () => void (helm = await findHelm()));
beforeEach(() => void vi.stubEnv('PATH', `${dirname(helm)}:${process.env.PATH}`));
afterEach(() => vi.unstubAllEnvs());

const CHART = 'apiVersion: v2\nname: Shop_Operator\nversion: 1.0.0\n';
const map = (name: string, more = '') => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n${more}`;
const hook = (events: string) => map(events.replace(',', '-'), `  annotations: {helm.sh/hook: '${events}'}\n`);
const FILES = {
  'Chart.yaml': CHART,
  'values.yaml': 'colour: red\nsize: 1\n',
  'templates/settings.yaml': map(
    '{{ .Release.Name }}',
    `data:
  namespace: {{ .Release.Namespace }}
  minor: {{ .Capabilities.KubeVersion.Minor | quote }}
  look: {{ .Values.colour }}-{{ .Values.size }}
`,
  ),
};
const render = (chart: string, reading?: Reading, values?: string[]) =>
  readManifests({files: [], helm: [chart], values}, reading);

it('renders with the values in order, the namespace and the version, under the name of the chart', async () => {
  const chart = folderOf({...FILES, 'a,b.yaml': 'colour: green\nsize: 2', 'c.yaml': 'colour: blue'});
  const values = ['a,b.yaml', 'c.yaml'].map((name) => join(chart, name));
  expect(await render(chart, {namespace: 'shop', kubernetesVersion: '1.29'}, values)).toMatchObject([
    {metadata: {name: 'shop-operator'}, data: {namespace: 'shop', minor: '29', look: 'blue-2'}},
  ]);
});

it('gives the CRDs and what an install creates, each with its template', async () => {
  const crd = (name: string) =>
    `apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: ${name}}\n`;
  const chart = folderOf({
    ...FILES,
    'crds/all.yaml': `${crd('a')}---\n${crd('b')}`,
    'templates/hooks.yaml': ['test', 'pre-delete', 'pre-install,pre-upgrade'].map(hook).join('---\n'),
  });
  const objects = await render(chart);
  expect(Object.fromEntries(objects.map((object) => [object.metadata.name, originOf(object)?.file]))).toEqual({
    a: join(chart, 'crds/all.yaml'),
    b: join(chart, 'crds/all.yaml'),
    'shop-operator': join(chart, 'templates/settings.yaml'),
    'pre-install-pre-upgrade': join(chart, 'templates/hooks.yaml'),
  });
});

it.each([
  [
    'a missing dependency',
    {'Chart.yaml': `${CHART}dependencies: [{name: common, version: 1.0.0, repository: 'file://../common'}]`},
    /lacks its dependencies: common\. Run "helm dependency build /,
  ],
  [
    'a required value',
    {'templates/a.yaml': '{{ required "set a host" .Values.host }}'},
    /a\.yaml:1.*set a host\n.*--values FILE/,
  ],
  ['a version out of range', {'Chart.yaml': `${CHART}kubeVersion: <1.20.0`}, /1\.34[^]*--kubernetes-version/],
  ['an object with no name', {'templates/a.yaml': map('')}, /templates\/a\.yaml: the ConfigMap has no name/],
])('explains %s', async (_, files, message) => {
  await expect(render(folderOf({...FILES, ...files}), {kubernetesVersion: '1.34'})).rejects.toThrow(message);
});

it('explains a wrong folder, a missing values file and a missing helm', async () => {
  await expect(render(folderOf({'a.yaml': map('a')}))).rejects.toThrow('has no Chart.yaml');
  await expect(render(folderOf(FILES), {}, ['gone.yaml'])).rejects.toThrow('Check the path after --values');
  vi.stubEnv('PATH', folderOf({}));
  await expect(render(folderOf(FILES))).rejects.toThrow(/--helm needs helm.*Install it/);
});

it("takes a chart and its values from reconcile.yaml, and renders for the sandbox's version", async () => {
  const cwd = folderOf({
    'e2e/reconcile.yaml': 'version: 1\nsandbox: true\nkubernetesVersion: 1.30\nhelm: ../chart\nvalues: ci.yaml',
    'e2e/ci.yaml': 'colour: blue',
    'chart/Chart.yaml': CHART,
    'chart/templates/a.yaml': '{{ fail (print .Values.colour " on " .Capabilities.KubeVersion.Minor) }}',
  });
  const {code, stderr} = await kubectl(['reconcile-stress', '--config', 'e2e/reconcile.yaml'], {cwd});
  expect(stderr).toContain('blue on 30');
  expect(code).toBe(2);
});
