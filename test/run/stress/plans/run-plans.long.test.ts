import {existsSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, it} from 'vitest';
import {parse} from 'yaml';
import {kubectl} from '../../../support/control-plane.js';
import {manifest} from '../../../support/controllers.js';
import {folderOf} from '../../../support/folder.js';
import {complaints, stressController} from '../run-stress.js';

const plan = (scenario: string, ...steps: string[]) => `version: 1\nscenario: ${scenario}\nsteps: [${steps.join()}]\n`;
const [create, settled] = ['create: {}', 'wait: settled'];

it('runs plans written by hand, and gives no pass while one of them has tested nothing', async () => {
  const aimedAt = (resource: string) => `inject: {fault: conflict, write: {verb: update, resource: ${resource}}}`;
  const strike = ['update: {spec.size: 5}', 'wait: fault', 'end: faults', settled];
  const folder = folderOf({
    'both.yaml': plan('two-fields', create, settled, 'update: {spec.size: 5, spec.note: hello}', settled),
    'hits.yaml': plan('conflicts', create, settled, aimedAt('configmaps'), ...strike),
    'misses.yaml': plan('conflicts', create, settled, aimedAt('secrets'), ...strike),
    'first-misses.yaml': plan(
      'conflicts',
      create,
      settled,
      aimedAt('secrets'),
      'inject: {fault: rival, object: target}',
      ...strike,
    ),
    'idle.yaml': plan('two-fields', create, settled, 'update: {metadata.labels.a: b}', settled),
    'pruned.yaml': plan('drifts', create, settled, 'drift: {child: ConfigMap sample-config, path: dta.size}'),
    'label.yaml': plan('drifts', create, settled, 'drift: {child: ConfigMap sample-config, path: metadata.labels.a}'),
    'unwatched.yaml': plan('late', 'inject: {fault: lag, watch: Ingress, by: 1s}', create, 'end: faults', settled),
  });
  const {code, report} = await stressController('correct', `--plan ${folder} --timeout 15s`);
  expect(report.scenarios.map(({name, verdict}) => `${name} ${verdict}`)).toEqual([
    'two-fields pass',
    'conflicts pass',
    'drifts pass',
    'late skipped',
  ]);
  expect(report.findings.map(({severity, rule}) => `${severity} ${rule}`)).toEqual(['warning drift-unrepaired']);
  expect(report.reasons).toEqual(
    expect.arrayContaining([
      `${folder}/misses.yaml got no verdict: the fault conflict found nothing to act on.`,
      `${folder}/first-misses.yaml got no verdict: the fault conflict found nothing to act on.`,
      `${folder}/pruned.yaml got no verdict: the server ignores an edit to dta.size in ConfigMap sample-config.`,
      expect.stringContaining(`The updates in ${folder}/idle.yaml change nothing that can be seen`),
    ]),
  );
  expect(report.reasons.join()).not.toMatch(/both|hits|label/);
  expect(report.reasons.join('\n')).toMatch(/unwatched\.yaml got no verdict: the controller does not watch Ingress/);
  expect(code).toBe(3);
});

it('shrinks a long plan that fails, and saves it', async () => {
  const note = 'update: {spec.note: hello}';
  const folder = folderOf({
    'long.yaml': plan('mine', create, settled, 'update: {spec.size: 5}', settled, note, settled, 'update: {}', settled),
  });
  const flags = `--plan ${folder}/long.yaml --save-plans ${folder}/new/short --timeout 8s --shrink-time 60s`;
  const {code, report} = await stressController('keeps-removed-field', flags);
  expect(complaints(report)).toEqual([expect.stringMatching(/^path-dependent ConfigMap \(mine\): data\.note/)]);
  const {planFile, plan: shrunk, replay} = report.findings[0]!;
  expect(shrunk!.steps.flatMap(({update}) => update ?? [])).toEqual([{'spec.note': 'hello'}, {}]);
  expect(parse(readFileSync(planFile!, 'utf8'))).toEqual(shrunk);
  expect(replay!.match(/--plan \S+|--save-plans/g)).toEqual([`--plan ${planFile}`]);
  expect(code).toBe(1);
});

it('names the file and line of a mistake, and saves nothing', async () => {
  const folder = folderOf({'p.yaml': 'version: 1\nsteps:\n  - create: {}\n  - wiat: settled\n'});
  const files = ['-f', manifest('crd.yaml'), '-f', manifest('sample.yaml')];
  const flags = ['--plan', folder, '--save-plans', join(folder, 'out')];
  const {code, stderr} = await kubectl(['reconcile-stress', ...files, '--sandbox', ...flags]);
  expect(stderr).toContain(`${folder}/p.yaml:4: unknown key "wiat" in steps[1]. Did you mean "wait"?`);
  expect([code, existsSync(join(folder, 'out'))]).toEqual([2, false]);
});
