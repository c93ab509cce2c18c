import {execFile} from 'node:child_process';
import {mkdtempSync, readFileSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import {afterAll, beforeAll, describe, expect, it} from 'vitest';
import {parse, parseAllDocuments} from 'yaml';
import type {Report} from '../../src/model/report.js';
import {install} from '../../src/run/stress/cluster/install.js';
import {CRD_TYPE} from '../../src/kube/crd.js';
import {complaints, withReport} from '../run/stress/run-stress.js';
import {useControlPlane} from '../support/control-plane.js';
import {manifest, runController} from '../support/controllers.js';

const root = join(import.meta.dirname, '../..');
const example = (name: string) => join(root, 'docs/examples/ci', name);
const scratch = mkdtempSync(join(tmpdir(), 'ci-'));
afterAll(() => rmSync(scratch, {recursive: true, force: true}));

// One control plane serves every run. The CRD goes in first, so that the garbage collector knows it.
const crd = {type: CRD_TYPE, object: parse(readFileSync(manifest('crd.yaml'), 'utf8'))};
const plane = useControlPlane({
  prepare: (cluster) => install(cluster, [crd], 'ci', () => {}, new AbortController().signal),
});
const useController = (name: string) =>
  beforeAll(async () => {
    const controller = await runController(name, plane.kubeconfig);
    return () => controller.stop();
  });
const flagsOf = (line: string) => ['-f', manifest('sample.yaml'), '--yes', '--no-shrink', ...line.split(' ')];

function script(results: string, ...args: string[]) {
  const PATH = [join(root, 'bin'), dirname(process.execPath), process.env.PATH].join(':');
  const env = {PATH, KUBECONFIG: plane.kubeconfig, HOME: scratch, RESULTS: results, SEED: '7'};
  return new Promise<{code: unknown; stdout: string; stderr: string}>((resolve) => {
    execFile(example('reconcile.sh'), args, {cwd: scratch, env}, (error, stdout, stderr) =>
      resolve({code: error ? error.code : 0, stdout, stderr}),
    );
  });
}

async function runShards(results: string, flags: string[]) {
  const shards = await Promise.all(['1/3', '2/3', '3/3'].map((shard) => script(results, 'shard', shard, ...flags)));
  for (const {code, stderr} of shards) expect(code, stderr).toBe(0);
}

const saved = (results: string, name: string) => readFileSync(join(scratch, results, name), 'utf8');

async function merge(results: string) {
  const {code, stderr} = await script(results, 'merge');
  expect(code, stderr).not.toBe(2);
  return {code, report: JSON.parse(saved(results, 'report.json')) as Report};
}

describe('with a flawed controller', () => {
  useController('keeps-removed-field');
  const gist = ({verdict, findings, scenarios}: Report) => ({
    verdict,
    findings: findings.map(({rule, object, path}) => [rule, object.kind, object.name, path].join(' ')).sort(),
    scenarios: scenarios.map(({name, verdict, trials}) => ({name, verdict, trials})),
  });

  it('merges three shards into the verdict and findings of one whole run', async () => {
    // No race decides these. In `recreate` this controller fails only if it adopts the old child before that is collected.
    const flags = flagsOf('--vary spec.note=a,null --scenario remove,metadata,delete --timeout 8s');
    const whole = withReport(await plane.kubectl(['reconcile-stress', ...flags, '--seed', '7', '-ojson']));
    expect(gist(whole.report).findings).toEqual(['path-dependent ConfigMap sample-config data.note']);

    await runShards('flawed', flags);
    const merged = await merge('flawed');
    expect(gist(merged.report)).toEqual(gist(whole.report));
    expect([whole.code, merged.code]).toEqual([1, 1]);
    for (const name of ['report.xml', 'report.md']) expect(saved('flawed', name)).toMatch(/path\\?-dependent/);
    expect(saved('flawed', 'report.html')).toMatch(/^<!doctype html/i);
  });
});

describe('with a correct controller', () => {
  useController('correct');

  it('passes three shards of three, and is inconclusive on two', async () => {
    await runShards('correct', flagsOf('--vary spec.size=3,5 --scenario recreate,metadata'));
    const all = await merge('correct');
    expect(complaints(all.report)).toEqual([]);
    expect(all.code).toBe(0);

    rmSync(join(scratch, 'correct', 'shard-2.jsonl'));
    const {code, report} = await merge('correct');
    expect(report.reasons.join()).toMatch(/shard.*\b2\b/i);
    expect(code).toBe(3);
  });

  it("fails a shard's job when it can't run, and the merge when there is nothing to merge", async () => {
    expect(await script('none', 'shard', '1/3', '-f', 'missing.yaml')).toMatchObject({code: 2});
    expect(await script('none', 'merge')).toMatchObject({code: 2});
  });

  /** Applies an example's role in a fresh namespace, and gives the flags that act as its user there. */
  async function grant(role: string) {
    const namespace = await plane.namespace();
    expect(await plane.kubectl(['apply', '-n', namespace, '-f', example(`rbac-${role}.yaml`)])).toMatchObject({
      code: 0,
    });
    return {namespace, as: ['-n', namespace, '--as', `reconcile-${role}`, '-ojson']};
  }

  it('watches a target and its child with the role for watch, and not without', async () => {
    const {namespace, as} = await grant('watch');
    await plane.kubectl(['apply', '-n', namespace, '-f', manifest('sample.yaml')]);
    const watch = ['reconcile-watch', 'widget/sample', '--until-converged'];
    const {code, report} = withReport(await plane.kubectl([...watch, ...as]));
    expect(report.objects.map(({object}) => object.kind)).toEqual(['Widget', 'ConfigMap']);
    expect(report.sources.find(({name}) => name === 'events')).not.toHaveProperty('unavailable');
    expect(code).toBe(0);
    expect(await plane.kubectl([...watch, '-n', namespace, '--as', 'nobody'])).toMatchObject({code: 2});
  });

  it.concurrent.for([
    ['stress', ''],
    ['stress-same-namespace', ' --same-namespace'],
  ] as const)('runs with the role for %s, needing each write that it grants', async ([role, more], {expect}) => {
    const {as} = await grant(role);
    const flags = flagsOf(`--vary spec.size=3,5 --scenario metadata,delete,contention,drift --seed 7${more}`);
    const {code, report} = withReport(await plane.kubectl(['reconcile-stress', ...flags, ...as]));
    expect(complaints(report)).toEqual([]);
    expect(report.scenarios.map(({verdict}) => verdict)).toEqual(['pass', 'pass', 'pass', 'pass']);
    expect(code).toBe(0);

    const writes = readFileSync(plane.sandbox.auditLog, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter(({impersonatedUser}) => impersonatedUser?.username === `reconcile-${role}`);
    const {rules} = parseAllDocuments(readFileSync(example(`rbac-${role}.yaml`), 'utf8'))[0]!.toJS();
    const granted = rules.flatMap(({resources, verbs}: any) =>
      verbs.filter((verb: string) => !/get|list|watch/.test(verb)).map((verb: string) => `${verb} ${resources}`),
    );
    expect(new Set(writes.map(({verb, objectRef}) => `${verb} ${objectRef.resource}`))).toEqual(new Set(granted));
    expect(writes.filter(({responseStatus}) => responseStatus.code === 403)).toEqual([]);
  });
});
