import {readFileSync} from 'node:fs';
import {describe, expect, it} from 'vitest';
import {kubectl, useControlPlane} from '../../support/control-plane.js';
import {controllerCommand, manifest} from '../../support/controllers.js';
import {stdoutOf} from '../../support/stdout-of.js';
import {complaints, fixture, withReport} from './run-stress.js';

const plane = useControlPlane();
const stress = (line: string, ...more: string[]) => plane.kubectl(['reconcile-stress', ...line.split(' '), ...more]);
const leftovers = () =>
  stdoutOf(plane.kubectl(['get', 'ns,crd,deploy,pods', '-A', '-l', 'kubectl-reconcile/run', '-oname']));

describe('built-in controllers, with nothing declared', () => {
  const image = '--vary spec.template.spec.containers[0].image=example.invalid/web:1,example.invalid/web:2';
  const scenarios = '--scenario burst,flip,metadata --seed 1 -ojson';

  it('passes copies of a live Deployment, leaves the original alone, and removes all that it made', async () => {
    const namespace = await plane.namespace();
    await stdoutOf(plane.kubectl(['apply', '-n', namespace, '-f', fixture('deployment')]));
    await stdoutOf(plane.kubectl(['rollout', 'status', '-n', namespace, 'deploy/web']));
    const version = () => stdoutOf(plane.kubectl(['get', '-n', namespace, 'deploy/web', '-ojson']));
    const before = await version();

    const {code, report} = withReport(
      await stress(`deploy/web -n ${namespace} --vary spec.replicas=1,3 ${image} --yes ${scenarios}`),
    );
    expect(complaints(report)).toEqual([]);
    expect(report.residue).toContain('ReplicaSet *: inactive');
    expect(report.counts.conflicts).toBeNull();
    expect(code).toBe(0);
    expect(await version()).toBe(before);
    expect(await leftovers()).toBe('');

    // The target must be created after the namespace's kube-root-ca.crt, or a quota would count that only at times.
    const creates = readFileSync(plane.sandbox.auditLog, 'utf8')
      .split('\n')
      .filter((line) => line.includes('"verb":"create"') && line.includes('"code":201') && !line.includes('dryRun'))
      .map((line) => JSON.parse(line));
    const sentAt = (name: string, where: string) =>
      creates.find(({objectRef}) => objectRef.name === name && objectRef.namespace === where)?.requestReceivedTimestamp;
    const trials = creates
      .filter(({objectRef}) => objectRef.resource === 'deployments' && objectRef.namespace !== namespace)
      .map(({objectRef}) => objectRef.namespace as string);
    expect(trials.length).toBeGreaterThan(10);
    expect(trials.filter((each) => !(sentAt('kube-root-ca.crt', each) < sentAt('web', each)))).toEqual([]);
  });

  it.each([
    ['statefulset', `--vary spec.replicas=1,3 ${image}`],
    ['quota', '--vary spec.hard.pods=5,7,null'],
  ])('passes the %s controller', async (name, vary) => {
    const args = ['reconcile-stress', '-f', fixture(name), ...`${vary} --sandbox ${scenarios}`.split(' ')];
    const {code, report} = withReport(await kubectl(args));
    // The quota controller serves new quotas from a second queue, so at times it really has two writes in flight.
    expect(complaints(report).filter((text) => !text.startsWith('overlapping-writes ResourceQuota'))).toEqual([]);
    expect(report.scenarios.map(({verdict}) => verdict)).toEqual(['pass', 'pass', 'pass']);
    expect(report.counts.conflicts).toEqual(expect.any(Number));
    expect(code).toBe(0);
  });
});

it('removes its namespaces and the CRD that it installed on Ctrl-C, and is inconclusive', async () => {
  const files = ['-f', manifest('crd.yaml'), '-f', manifest('sample.yaml')];
  const flags = ['--vary', 'spec.size=3,5', '--scenario', 'burst', '--yes', '-ojson'];
  const run = plane.spawnKubectl([
    'reconcile-stress',
    ...files,
    ...flags,
    '--',
    ...(await controllerCommand('correct')),
  ]);
  await run.waitFor(/Trials: /);
  expect(await leftovers()).toContain('widgets.example.com');
  run.signal('SIGINT');
  const {code, report} = withReport(await run.done);
  expect(report.reasons).toEqual(['The run was interrupted.']);
  expect(code).toBe(3);
  expect(await leftovers()).toBe('');
});

it('prints the plan on --dry-run, and changes nothing', async () => {
  const {code, stdout} = await stress(
    '--vary spec.size=3,5 --seed 7 --dry-run -f',
    manifest('crd.yaml'),
    '-f',
    manifest('sample.yaml'),
  );
  expect(stdout).toMatch(/Widget sample, each in a scratch namespace[^]*spec\.size: 3, 5[^]*flip[^]*Seed +7/);
  expect(code).toBe(0);
  expect(await leftovers()).toBe('');
});

describe('bad input exits 2 with one message', () => {
  const deployment = `-f ${fixture('deployment')}`;
  const vary = `${deployment} --vary spec.replicas=1,2`;
  it.each([
    ['no target', '--yes', /say what to stress/],
    ['an unknown kind', 'gadgets/a --yes', /no resource type "gadgets"/],
    ['an unknown object', 'deploy/nobody --yes', /There is no Deployment "nobody"/],
    ['a missing file', '-f nowhere.yaml', /Cannot read nowhere\.yaml/],
    ['an unknown scenario', `${vary} --scenario flop`, /--scenario.*"flop"|scenario "flop"/],
    ['no consent', vary, /Pass --yes/],
    ['a malformed --vary', `${deployment} --vary spec.replicas`, /not a path and values/],
    [
      'a value that the server rejects',
      `${deployment} --vary spec.replicas=1,-1 --yes`,
      /spec\.replicas=-1.*greater than or equal to 0/,
    ],
    ['a field that does not exist', `${deployment} --vary spec.replicaz=1,2 --yes`, /unknown field "spec\.replicaz"/],
    [
      'an immutable field',
      `-f ${fixture('statefulset')} --vary spec.serviceName=a,b --yes`,
      /rejects an update to spec\.serviceName/,
    ],
    ['a forbidden user', `${vary} --yes --as nobody`, /forbidden/],
    ['a controller that is not there', `${vary} --yes -- /no/such/program`, /no\/such\/program/],
    ['a controller that exits', `${vary} --yes -- false`, /exit code 1/],
    ['an unreachable server', `${vary} --yes --server https://127.0.0.1:1`, /127\.0\.0\.1:1/],
  ])('%s', async (_, line, message) => {
    const {code, stdout, stderr} = await stress(line);
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/\n\s+at /);
    expect([code, stdout]).toEqual([2, '']);
    expect(await leftovers()).toBe('');
  });

  it('broken YAML', async () => {
    const {code, stderr} = await plane.kubectl(['reconcile-stress', '-f', '-'], {input: 'kind: [\n  a: b: c\n'});
    expect(stderr).toMatch(/stdin is not valid YAML: .* line \d/);
    expect(code).toBe(2);
  });

  it('no kubeconfig', async () => {
    const {code, stderr} = await kubectl(['reconcile-stress', 'deploy/web']);
    expect(stderr).toMatch(/kubeconfig/);
    expect(code).toBe(2);
  });
});
