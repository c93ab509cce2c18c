import {mkdtempSync, readdirSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {expect, it, onTestFinished} from 'vitest';
import {shellWords} from '../../../src/model/shell.js';
import {kubectl, useControlPlane} from '../../support/control-plane.js';
import {controllerCommand, installWidgets, manifest} from '../../support/controllers.js';
import {stdoutOf} from '../../support/stdout-of.js';
import {complaints, withReport} from './run-stress.js';

const plane = useControlPlane();
const UPGRADE =
  '{version: 1, scenario: upgrade, steps: [inject: {fault: old-version}, create: {}, end: faults, wait: settled]}';

let installed: Promise<void> | undefined;
const lineFor = async (name: string) => shellWords(await controllerCommand(name));

/** On a cluster that is not a sandbox, so that both versions are confined. */
async function stress(name: string, from: string | undefined, ...flags: string[]) {
  await (installed ??= installWidgets(plane.cluster));
  return plane.kubectl([
    ...['reconcile-stress', '-f', manifest('sample.yaml'), '-n', await plane.namespace(), '--same-namespace'],
    ...['--yes', '-ojson', '--no-shrink', '--quiet-period', '1s', ...flags],
    ...(from === undefined ? [] : ['--upgrade-from', from]),
    ...['--', ...(await controllerCommand(name))],
  ]);
}

it('shows what a new version changes and which Pods restart, and saves a plan that replays it', async () => {
  const plans = mkdtempSync(join(tmpdir(), 'upgrade-'));
  onTestFinished(() => rmSync(plans, {recursive: true}));
  const from = await lineFor('version-one');
  const {code, report} = withReport(
    await stress('version-in-template', from, '--plan', UPGRADE, '--save-plans', plans),
  );
  expect(report.findings, complaints(report).join('\n')).toMatchObject([
    {
      rule: 'upgrade-rollout',
      severity: 'warning',
      object: {kind: 'Deployment'},
      path: 'spec.template.metadata.labels.version',
      message: expect.stringMatching(/from absent to "2"\. That restarts 3 Pods: sample-/),
      replay: expect.stringContaining('--upgrade-from'),
      plan: {steps: [{inject: {fault: 'old-version'}}, {create: {}}, {end: 'faults'}, {wait: 'settled'}]},
    },
  ]);
  expect(code).toBe(0);
  expect(readdirSync(plans)).toHaveLength(1);

  const without = await stress('version-in-template', undefined, '--plan', plans);
  expect(without.stderr).toContain('the fault old-version needs an old version: pass --upgrade-from COMMAND');
  expect(without.code).toBe(2);
});

it("passes a version that leaves the Pods alone, and blames neither it nor other trials for the old one's loop", async () => {
  const flags = ['--vary', 'spec.size=1,2', '--scenario', 'metadata,upgrade'];
  const {code, report} = withReport(await stress('upgrades-in-place', await lineFor('version-one'), ...flags));
  expect(complaints(report)).toEqual([]);
  expect(report.scenarios).toMatchObject([
    {name: 'metadata', verdict: 'pass'},
    {name: 'upgrade', verdict: 'pass', trials: 2},
  ]);
  expect(code).toBe(0);
  expect(await stdoutOf(plane.kubectl(['get', 'widgets,deploy', '-A', '-oname']))).toBe('');
});

it('fails a version that leaves what only the old one made', async () => {
  const {code, report} = withReport(
    await stress('correct', await lineFor('upgrades-in-place'), '--plan', UPGRADE, '--timeout', '6s'),
  );
  expect(report.findings, complaints(report).join('\n')).toMatchObject([
    {rule: 'path-dependent', object: {kind: 'Deployment'}, advice: expect.stringContaining('The old version made')},
  ]);
  expect(code).toBe(1);
});

it('quotes an old command that does not start, and blames nobody', async () => {
  const {code, report} = withReport(await stress('correct', 'echo no such release >&2; exit 7', '--plan', UPGRADE));
  expect(report.findings).toEqual([]);
  expect(report.reasons[0]).toMatch(/^The old version did not start.*--upgrade-from.*exit code 7[^]*no such release/);
  expect(code).toBe(3);
});

it('says what to pass when the scenario is asked for without the flag', async () => {
  const {code, report} = withReport(await stress('correct', undefined, '--scenario', 'upgrade'));
  expect(report.reasons).toEqual(['upgrade: needs an old version: pass --upgrade-from COMMAND']);
  expect(code).toBe(3);
});

it.each([
  [['--upgrade-from', 'old'], '--upgrade-from needs a version to upgrade to. Add "-- COMMAND".'],
  [['--upgrade-from', ' ', '--', 'new'], '--upgrade-from is empty.'],
])('refuses %j', async (flags, message) => {
  const {code, stderr} = await kubectl(['reconcile-stress', '-f', manifest('sample.yaml'), ...flags]);
  expect(stderr).toContain(message);
  expect(code).toBe(2);
});
