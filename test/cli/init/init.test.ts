import {existsSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, it} from 'vitest';
import {parseConfig} from '../../../src/library/config/parse.js';
import {proposalToYaml, summaryOf} from '../../../src/cli/init/proposal-text.js';
import {propose} from '../../../src/cli/init/propose.js';
import {kubectl} from '../../support/control-plane.js';
import {folderOf} from '../../support/folder.js';

const object = (apiVersion: string, kind: string, more = '') =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: a\n${more}`;
const CRD = object(
  'apiextensions.k8s.io/v1',
  'CustomResourceDefinition',
  'spec:\n  group: example.com\n  names: {kind: Widget}\n',
);
const SAMPLE = object('example.com/v1', 'Widget');
const BINDING = object('rbac.authorization.k8s.io/v1', 'ClusterRoleBinding');
const WORKLOAD = object('apps/v1', 'Deployment', 'spec:\n  template:\n    spec:\n      serviceAccountName: a\n');
const MAIN = 'package main\n\nfunc main() {}\n';
const GO = {'go.mod': 'require sigs.k8s.io/controller-runtime v0.22.4'};
const KUSTOMIZED = {
  'config/default/kustomization.yaml': 'resources:\n- ../crd',
  'config/crd/bases/a.yaml': CRD,
  'config/samples/a.yaml': SAMPLE,
};
const INSTALLED = {kustomize: 'config/default', files: ['config/samples']};
const KUBEBUILDER = {...GO, ...KUSTOMIZED, 'cmd/main.go': MAIN};
const CHART = {'charts/op/Chart.yaml': '', 'charts/op/templates/all.yaml': `${BINDING}---\n${WORKLOAD}`};
const HANDLER = 'import kopf\n\n@kopf.on.create("widgets")\ndef create(**_): pass\n';
const KOPF = ['run', '--standalone', '--all-namespaces'];
const JAVA = {
  'src/main/java/com/example/Main.java': 'class Main { public static void main(String[] args) {} }',
  'src/main/java/com/example/Widget.java':
    '@Group(Widget.GROUP) class Widget { static final String GROUP = "example.com"; }',
  'k8s/widget.yaml': SAMPLE,
};

const PROJECTS: Array<[string, Record<string, string>, object, string?]> = [
  [
    'Kubebuilder',
    {...KUBEBUILDER, ...CHART, 'cmd/tool/main.go': MAIN},
    {command: ['go', 'run', './cmd'], ...INSTALLED},
  ],
  [
    'Kubebuilder 2 and 3',
    {...GO, ...KUSTOMIZED, 'main.go': MAIN, 'cmd/tool/main.go': MAIN},
    {command: ['go', 'run', '.'], ...INSTALLED},
  ],
  [
    'Kubebuilder with CRDs that are installed apart',
    {...KUBEBUILDER, 'config/default/kustomization.yaml': 'resources:\n#- ../crd\n- ../manager'},
    {command: ['go', 'run', './cmd'], ...INSTALLED, files: ['config/crd/bases/a.yaml', 'config/samples']},
  ],
  [
    'the Operator SDK before 1.0',
    {
      'cmd/manager/main.go': MAIN,
      'deploy/operator.yaml': WORKLOAD,
      'deploy/role_binding.yaml': BINDING,
      'deploy/crds/a_crd.yaml': CRD,
      'deploy/crds/a_cr.yaml': SAMPLE,
    },
    {
      command: ['go', 'run', './cmd/manager'],
      files: ['deploy/crds/a_crd.yaml', 'deploy/role_binding.yaml', 'deploy/operator.yaml', 'deploy/crds/a_cr.yaml'],
    },
  ],
  [
    'the Operator SDK with Helm',
    {...KUSTOMIZED, 'watches.yaml': '- kind: Widget\n  chart: helm-charts/a'},
    {command: ['helm-operator', 'run'], ...INSTALLED},
  ],
  [
    'the Operator SDK with Ansible',
    {...KUSTOMIZED, 'watches.yaml': '- kind: Widget\n  role: widget', 'bin/ansible-operator': ''},
    {command: ['./bin/ansible-operator', 'run'], ...INSTALLED},
  ],
  [
    'client-go with a flag for its kubeconfig',
    {
      'go.mod': 'require k8s.io/client-go v0.34.1',
      'main.go': `${MAIN}var path = flag.String("kubeconfig", "", "")`,
      'all.yaml': `${CRD}---\n${SAMPLE}`,
    },
    {command: ['go', 'run', '.', '--kubeconfig={kubeconfig}'], files: ['all.yaml']},
  ],
  [
    'Go with a chart',
    {...GO, ...CHART, 'cmd/tool/main.go': MAIN, 'cmd/operator/main.go': MAIN, 'crd.yaml': CRD, 'a.yaml': SAMPLE},
    {command: ['go', 'run', './cmd/operator', '{args}'], helm: 'charts/op', files: ['crd.yaml', 'a.yaml']},
  ],
  [
    'kopf in one file, beside a virtual environment and tests',
    {
      'handlers.py': HANDLER,
      'env/pyvenv.cfg': '',
      'env/lib/other.py': HANDLER,
      'tests/fake.py': HANDLER,
      'crd.yaml': CRD,
      'widget.yaml': SAMPLE,
    },
    {command: ['kopf', ...KOPF, 'handlers.py'], files: ['crd.yaml', 'widget.yaml']},
  ],
  [
    'kopf in a package, with a chart',
    {
      ...CHART,
      'charts/op/crds/a.yaml': CRD,
      'charts/app/Chart.yaml': '',
      'charts/app/templates/a.yaml': SAMPLE,
      'uv.lock': '',
      'src/op/__init__.py': '',
      'src/op/main.py': HANDLER,
      'examples/a.yaml': SAMPLE,
    },
    {
      command: ['env', 'PYTHONPATH=src', 'uv', 'run', 'kopf', ...KOPF, '-m', 'op.main'],
      helm: 'charts/op',
      files: ['examples/a.yaml'],
    },
  ],
  [
    'the Java Operator SDK with Maven',
    {...JAVA, 'pom.xml': '<groupId>io.javaoperatorsdk</groupId>', 'k8s/operator.yaml': `${WORKLOAD}---\n${BINDING}`},
    {
      command: ['java', '-cp', 'target/classes:target/dependency/*', 'com.example.Main'],
      files: ['target/classes/META-INF/fabric8', 'k8s/operator.yaml', 'k8s/widget.yaml'],
    },
    'mvn -DskipTests package',
  ],
  [
    'the Java Operator SDK with Quarkus',
    {...JAVA, 'pom.xml': '<artifactId>quarkus-operator-sdk</artifactId>', mvnw: ''},
    {command: ['java', '-jar', 'target/quarkus-app/quarkus-run.jar'], files: ['target/kubernetes', 'k8s/widget.yaml']},
    './mvnw -DskipTests package',
  ],
  [
    'the Java Operator SDK with Gradle',
    {
      ...JAVA,
      'build.gradle': 'implementation "io.javaoperatorsdk:operator-framework"',
      'settings.gradle': "rootProject.name = 'op'",
      'k8s/crd.yaml': CRD,
    },
    {command: ['build/install/op/bin/op'], files: ['k8s/crd.yaml', 'k8s/widget.yaml']},
    'gradle installDist',
  ],
  [
    'kube-rs, with a program that prints the CRD',
    {
      'Cargo.toml': '[package]\nname = "widgets"\n[dependencies]\nkube = "3"',
      'src/main.rs': '#[kube(kind = "Widget", group = "example.com")]',
      'src/bin/crdgen.rs': '',
      'yaml/a-invalid.yaml': SAMPLE,
      'yaml/b.yaml': `${SAMPLE}spec: {size: 1}`,
      'yaml/c.yaml': SAMPLE,
    },
    {command: ['cargo', 'run', '--quiet', '--bin', 'widgets'], files: ['crd.yaml', 'yaml/c.yaml']},
    'cargo run --quiet --bin crdgen > crd.yaml',
  ],
];

it.each(PROJECTS)('knows %s', (_, files, keys, build = 'kubectl reconcile-stress') => {
  const proposal = propose(folderOf(files));
  expect(parseConfig(Buffer.from(proposalToYaml(proposal)), 'r.yaml')).toEqual({version: 1, sandbox: true, ...keys});
  expect(summaryOf(proposal)).toContain(`Next, run:\n  ${build}`);
});

it('says what is left to do where it finds only a chart', () => {
  const proposal = propose(folderOf({...CHART, 'crds/a.yaml': CRD}));
  expect(proposalToYaml(proposal)).toContain('helm: charts/op\nfiles:\n  - crds/a.yaml\n  - sample.yaml\n# command:');
  expect(summaryOf(proposal)).toMatch(/Set command in .*\nWrite sample\.yaml.*\nThen run:/);
});

it('writes the file once, prints the next command, and never overwrites', async () => {
  const cwd = folderOf(KUBEBUILDER);
  const file = join(cwd, 'reconcile.yaml');
  const printed = await kubectl(['reconcile', 'init', '--dry-run'], {cwd});
  expect(existsSync(file)).toBe(false);
  const first = await kubectl(['reconcile', 'init'], {cwd});
  expect(first).toMatchObject({code: 0, stdout: expect.stringMatching(/kubectl reconcile-stress\n$/)});
  expect(readFileSync(file, 'utf8')).toBe(printed.stdout);

  const taken = folderOf({...KUBEBUILDER, 'reconcile.yaml': 'mine'});
  const second = await kubectl(['reconcile', 'init'], {cwd: taken});
  expect(second).toMatchObject({code: 2, stderr: expect.stringContaining('never overwrites')});
  expect(readFileSync(join(taken, 'reconcile.yaml'), 'utf8')).toBe('mine');
});

it('writes nothing where there is no operator', async () => {
  const cwd = folderOf({'go.mod': 'module example.com/other', 'main.go': MAIN});
  expect(await kubectl(['reconcile', 'init'], {cwd})).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Found no operator'),
  });
  expect(existsSync(join(cwd, 'reconcile.yaml'))).toBe(false);
});
