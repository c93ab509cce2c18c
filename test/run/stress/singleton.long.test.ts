import {readFileSync} from 'node:fs';
import {beforeAll, expect, it, onTestFinished} from 'vitest';
import {parse} from 'yaml';
import {discover} from '../../../src/kube/discovery.js';
import {systemClock} from '../../../src/process/clock.js';
import {Cleanup} from '../../../src/run/stress/copies/cleanup.js';
import {Copy} from '../../../src/run/stress/copies/copy.js';
import {CopyNaming} from '../../../src/run/stress/reach/copy-naming.js';
import {untilServed} from '../../../src/run/stress/subject/definitions.js';
import {manifestOf} from '../../../src/run/stress/subject/subject.js';
import {Spec} from '../../../src/run/stress/values/spec.js';
import {useControlPlane} from '../../support/control-plane.js';
import {controllerCommand, installWidgets, manifest} from '../../support/controllers.js';
import {stdoutOf} from '../../support/stdout-of.js';
import {complaints, withReport} from './run-stress.js';

const plane = useControlPlane();
const get = (...args: string[]) => stdoutOf(plane.kubectl(['get', ...args]));
const stress = async (name: string, sample: string, ...flags: string[]) =>
  plane.kubectl([
    ...['reconcile-stress', '-f', manifest(sample), '--yes', '-ojson', '--no-shrink', '--quiet-period', '500ms'],
    ...[...flags, '--', ...(await controllerCommand(name))],
  ]);
const READER = ['--vary', 'spec.resource=pods,services'];

async function createUsersReader() {
  await stdoutOf(plane.kubectl(['create', '-f', manifest('reader.yaml')]));
  onTestFinished(async () => void (await plane.kubectl(['delete', '-f', manifest('reader.yaml')])));
  return get('reader/sample', '-ojson');
}

beforeAll(async () => {
  const crd = parse(readFileSync(manifest('reader-crd.yaml'), 'utf8'));
  crd.spec.versions[0].schema.openAPIV3Schema['x-kubernetes-validations'] = [
    {rule: "self.metadata.name == 'sample'", message: 'it must be named sample'},
  ];
  await plane.cluster.request('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', {body: crd});
  await untilServed(plane.cluster, [crd], new AbortController().signal);
  await installWidgets(plane.cluster);
});

it('stresses a kind whose CRD accepts one name under that name, and removes all of it', async () => {
  const {code, report, stderr} = withReport(
    await stress('cluster-scoped', 'reader.yaml', ...READER, '--scenario', 'metadata'),
  );
  expect(complaints(report)).toEqual([]);
  expect(stderr).toContain('cluster-wide, one at a time, under the name sample');
  expect(report.scenarios.map(({verdict}) => verdict)).toEqual(['pass']);
  expect(code).toBe(0);
  expect(await get('readers,clusterroles', '-oname')).not.toContain('sample');
});

it("refuses to run beside the user's object of that name", async () => {
  const before = await createUsersReader();
  const {code, stderr} = await stress('cluster-scoped', 'reader.yaml', ...READER);
  expect(stderr).toMatch(/Reader sample exists already.*it must be named sample.*Use --sandbox/s);
  expect(code).toBe(2);
  expect(await get('reader/sample', '-ojson')).toBe(before);
});

it('neither changes nor removes an object that takes the name during the run', async () => {
  const {cluster} = plane;
  const target = manifestOf(parse(readFileSync(manifest('reader.yaml'), 'utf8')), await discover(cluster));
  const subject = {target, inputs: [], shared: [], isSingleton: true};
  const base = Spec.base(subject, [{of: target, path: ['spec', 'resource'], values: ['pods', 'services']}]);
  const copy = new Copy(cluster, subject, new CopyNaming('bcdfg', 0, 'renamed', 'default', subject));
  const path = copy.pathOf(target);
  await copy.create(base);
  await copy.delete(path);
  copy.sawGap();
  const before = await createUsersReader();

  await expect(copy.update(base.variants()[0]!)).rejects.toThrow(/uid/i);
  await expect(copy.annotate(path)).rejects.toThrow(/uid/i);
  await expect(copy.delete(path)).rejects.toThrow(/uid/i);
  await expect(copy.create(base)).rejects.toThrow('someone else has created it');
  await new Cleanup(cluster, systemClock, false, 0).remove(copy);
  expect(await get('reader/sample', '-ojson')).toBe(before);
});

it("finds out that a controller serves only the sample's name, and still finds its flaw", async () => {
  const plan = '{version: 1, steps: [create: {spec.note: hi}, wait: settled, update: {}, wait: settled]}';
  const flags = ['-n', await plane.namespace(), '--same-namespace', '--plan', plan, '--timeout', '4s'];
  const {code, report} = withReport(await stress('one-name', 'sample.yaml', ...flags));
  expect(report.findings, complaints(report).join('\n')).toMatchObject([
    {rule: 'path-dependent', object: {name: 'sample-config'}, path: 'data.note'},
  ]);
  expect(report.limits).toContainEqual(expect.stringContaining('Widget sample works only under that name'));
  expect(code).toBe(1);
});

it("does not try the sample's name while the user's object has it", async () => {
  const namespace = ['-n', await plane.namespace()];
  await stdoutOf(plane.kubectl(['create', ...namespace, '-f', manifest('sample.yaml')]));
  const before = await get(...namespace, 'widget/sample', '-ojson');
  const flags = [...namespace, '--same-namespace', '--vary', 'spec.size=3,5', '--timeout', '2s'];
  const {code, report} = withReport(await stress('one-name', 'sample.yaml', ...flags));
  expect(report.reasons.join()).toMatch(
    /Widget sample exists already.*No controller reacted to a copy with another name/s,
  );
  expect(code).toBe(3);
  expect(await get(...namespace, 'widget/sample', '-ojson')).toBe(before);
});
