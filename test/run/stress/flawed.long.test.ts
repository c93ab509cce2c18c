import {expect, it} from 'vitest';
import {kubectl} from '../../support/control-plane.js';
import {manifest} from '../../support/controllers.js';
import {complaints, stressController, withReport} from './run-stress.js';

it('passes the correct example and fails the one that drops an update while busy, in the demo', async () => {
  const {code, stdout} = await kubectl(['reconcile', 'demo']);
  expect(stdout).toMatch(/PASS {2}widget\/sample[^]*FAIL {2}widget\/sample/);
  expect(stdout).toMatch(/✗ path-dependent {2}ConfigMap sample-config.*\n {4}data\.size is "[35]"; a fresh Widget/);
  expect(code).toBe(0);
});

it("fails a controller that copies an input's resourceVersion into its child, and keeps the Secret secret", async () => {
  const flags = '--vary spec.size=3,5 --scenario metadata --seed 1';
  const {code, stdout, stderr, report} = await stressController(
    'copies-input-version',
    flags,
    'sample-with-secret.yaml',
  );
  expect(report.findings).toMatchObject([
    {rule: 'metadata-rollout', object: {kind: 'ConfigMap', name: 'sample-config'}, path: 'data.secretVersion'},
  ]);
  expect(report.findings[0]!.replay).toMatch(/^kubectl reconcile-stress .*--seed 1 .*-- .*copies-input-version/);
  expect(stdout + stderr).not.toContain('never-print-this-value');
  expect(code).toBe(1);
});

it('is inconclusive when the varied field changes nothing', async () => {
  const {code, report} = await stressController('correct', '--vary metadata.labels.tier=a,b --timeout 5s');
  expect(complaints(report)).toEqual([expect.stringContaining('Varying metadata.labels.tier changed nothing')]);
  expect(code).toBe(3);
});

it('is inconclusive for a custom resource with no controller', async () => {
  const files = ['-f', manifest('crd.yaml'), '-f', manifest('sample.yaml')];
  const flags = '--vary spec.size=3,5 --sandbox --controllers none --timeout 3s -ojson'.split(' ');
  const {code, report} = withReport(await kubectl(['reconcile-stress', ...files, ...flags]));
  expect(complaints(report)).toEqual([expect.stringContaining('No controller reacted to a fresh Widget')]);
  expect(report.limits).toContainEqual(expect.stringContaining('No built-in controller runs'));
  expect(code).toBe(3);
});
