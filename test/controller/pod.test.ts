import {existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, it, onTestFinished} from 'vitest';
import {Mounts} from '../../src/controller/mounts.js';
import {argumentsOf, variablesOf} from '../../src/controller/pod-variables.js';
import {findIn, podTemplate, type OperatorPod} from '../../src/controller/pod.js';
import {linkFromTmp} from '../../src/controller/tmp-links.js';

function podWith(container: object, volumes: object[] = []): OperatorPod {
  const template = podTemplate.parse({
    metadata: {labels: {app: 'web'}},
    spec: {containers: [{name: 'manager', ...container}], volumes},
  });
  return {name: 'manager-0', namespace: 'ops', serviceAccount: 'm', template, container: template.spec.containers[0]!};
}

function folder(): string {
  const path = mkdtempSync('/tmp/pod-test-');
  onTestFinished(() => rmSync(path, {recursive: true}));
  return path;
}

const find = findIn([
  {apiVersion: 'v1', kind: 'ConfigMap', metadata: {name: 'c'}, data: {A: 'a', B: 'dir: /data/x'}},
  {apiVersion: 'v1', kind: 'Secret', metadata: {name: 's'}, data: {key: 'aGk='}},
]);

it("gives the kubelet's variables and arguments, with the user's variables first", () => {
  const pod = podWith({
    command: ['/manager', '--first'],
    args: ['--to=$(JOINED)', '$$(A)', '$(UNKNOWN)'],
    resources: {limits: {cpu: '1500m', memory: '1Gi'}},
    envFrom: [{configMapRef: {name: 'c'}}, {secretRef: {name: 'absent'}}],
    env: [
      {name: 'B', valueFrom: {secretKeyRef: {name: 's', key: 'key'}}},
      {name: 'JOINED', value: '$(A)-$(B)'},
      {name: 'APP', valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}},
      {name: 'CPUS', valueFrom: {resourceFieldRef: {resource: 'limits.cpu'}}},
      {name: 'MB', valueFrom: {resourceFieldRef: {resource: 'limits.memory', divisor: '1Mi'}}},
    ],
  });
  const variables = variablesOf(pod, find, {A: 'own'});
  expect(variables).toEqual({A: 'own', B: 'hi', JOINED: 'own-hi', APP: 'web', CPUS: '2', MB: '1024'});
  expect(argumentsOf(pod.container, variables)).toEqual(['--first', '--to=own-hi', '$(A)', '$(UNKNOWN)']);
});

it('writes mounts under its root, and rewrites only their paths', async () => {
  const root = folder();
  const items = [
    {key: 'B', path: 'in/b.yaml'},
    {key: 'A', path: '../../../escaped'},
  ];
  const sources = [{configMap: {name: 'c', items}}, {secret: {name: 's'}}];
  const pod = podWith({volumeMounts: [{name: 'v', mountPath: '/data/'}]}, [{name: 'v', projected: {sources}}]);
  const mounts = new Mounts(pod, root);
  await mounts.write(find);
  expect(readFileSync(join(root, 'data/in/b.yaml'), 'utf8')).toBe(`dir: ${root}/data/x`);
  expect(readFileSync(join(root, 'data/key'), 'utf8')).toBe('hi');
  expect(readFileSync(join(root, 'data/escaped'), 'utf8')).toBe('a');
  expect(mounts.rewrite('--a=/data,/database,/x/data,https://data/y,/bin:/data/z')).toBe(
    `--a=${root}/data,/database,/x/data,https://data/y,/bin:${root}/data/z`,
  );
});

it('links a free path under /tmp for the time of the run, and leaves a taken one alone', async () => {
  const [root, tmp] = [folder(), folder()];
  const [free, taken] = [join(tmp, 'server/certs'), join(tmp, 'taken')];
  writeFileSync(taken, 'mine');
  await new Mounts(
    podWith({volumeMounts: [{name: 'v', mountPath: free}]}, [{name: 'v', secret: {secretName: 's'}}]),
    root,
  ).write(find);
  const unlink = await linkFromTmp(root, [free, taken]);
  expect(readFileSync(join(free, 'key'), 'utf8')).toBe('hi');
  await unlink();
  expect([existsSync(join(tmp, 'server')), readFileSync(taken, 'utf8')]).toEqual([false, 'mine']);
});

it('leaves a file that has replaced its link', async () => {
  const path = join(folder(), 'certs');
  const unlink = await linkFromTmp(folder(), [path]);
  rmSync(path);
  writeFileSync(path, 'mine');
  await unlink();
  expect(readFileSync(path, 'utf8')).toBe('mine');
});
