import {describe, expect, it} from 'vitest';
import {planLine} from '../../src/model/plan.js';
import {complaints, fixture, withReport} from '../run/stress/run-stress.js';
import {kubectl} from '../support/control-plane.js';
import {catalogueArgs} from './catalogue.js';

/** For the runs that wait it out. */
const SHORT = ['--timeout', '10s'];
const RECOVER = ['--scenario', 'recover', '--seed', '1'];
const REPLICAS = ['--vary', 'spec.replicas=2,1'];

async function stress(name: string, flags: string[]) {
  return withReport(
    await kubectl(await catalogueArgs({name, sample: ['server-crd.yaml', 'server.yaml'], vary: []}, flags)),
  );
}

const plan = (values: object, ...steps: object[]) => [
  '--plan',
  JSON.stringify({version: 1, values, steps: [{create: {}}, {wait: 'settled'}, ...steps, {wait: 'settled'}]}),
];

describe.concurrent('recover', () => {
  it('fails a StatefulSet that stays stuck, and again from the plan of that finding', async () => {
    const args = ['reconcile-stress', '-f', fixture('statefulset'), '--sandbox', '-ojson', ...SHORT];
    const found = withReport(await kubectl([...args, ...RECOVER, ...REPLICAS, '--no-shrink']));
    const replayed = withReport(await kubectl([...args, '--plan', planLine(found.report.findings[0]!.plan!)]));
    for (const {code, report} of [found, replayed]) {
      expect(complaints(report)).toEqual([
        expect.stringMatching(/^not-converged StatefulSet \(recover\): .* Pod web-1 still has the bad one/),
      ]);
      expect(report.findings[0]!.advice).toMatch(/^This is a known fault of Kubernetes .*#67250/);
      expect(code).toBe(1);
    }
  });

  it('only warns an operator that inherits that', async () => {
    const {code, report} = await stress('leaves-stuck-pod', [...RECOVER, ...REPLICAS, ...SHORT]);
    expect(report.findings, complaints(report).join()).toMatchObject([
      {rule: 'not-converged', severity: 'warning', advice: expect.stringMatching(/inherits .*#67250/)},
    ]);
    expect([code, report.reasons]).toEqual([0, []]);
  });

  it('fails an operator that does not pass the reverted spec on', async () => {
    const bad = {update: {'spec.image.tag': 'no-such-image'}};
    const {code, report} = await stress('waits-for-rollout', [
      ...plan({}, bad, {wait: 'pod-stuck'}, {update: {}}),
      ...SHORT,
    ]);
    expect(report.findings, complaints(report).join()).toMatchObject([
      {rule: 'path-dependent', object: {kind: 'StatefulSet'}, actual: 'example.invalid/server:no-such-image'},
    ]);
    expect(code).toBe(1);
  });

  it('passes one that deletes the stuck Pod, and skips the values that are refused or reach no Pod', async () => {
    const {code, report} = await stress('deletes-stuck-pod', [...RECOVER, ...REPLICAS]);
    expect(complaints(report)).toEqual([]);
    expect(report.scenarios).toMatchObject([{name: 'recover', verdict: 'pass', trials: 3}]);
    expect(code).toBe(0);
  });
});

describe.concurrent('stale-config', () => {
  const debug = {'spec.logLevel': 'debug'};

  it('warns once, and names the field among those that changed with it', async () => {
    const update = {...debug, 'spec.replicas': 3, 'spec.backupImage': 'example.invalid/backup:1'};
    const {code, report} = await stress('keeps-old-config', plan({}, {update}));
    expect(complaints(report)).toEqual([
      expect.stringMatching(
        /^stale-config ConfigMap .* to spec\.logLevel rewrote server\.conf, and Pods .* must reload it$/,
      ),
    ]);
    expect(code).toBe(0);
  });

  it('passes each way of getting new settings to Pods, and a count of members that needs none', async () => {
    const plans = ['hash', 'delete', 'name', 'exec'].flatMap((way) => plan({'spec.reloadBy': way}, {update: debug}));
    const scale = plan({'spec.reloadBy': 'hash'}, {update: {'spec.replicas': 3}});
    const {code, report} = await stress('reloads-config', [...plans, ...scale]);
    expect(complaints(report)).toEqual([]);
    expect(report.scenarios).toMatchObject([{verdict: 'pass', trials: 5}]);
    expect(code).toBe(0);
  });
});
