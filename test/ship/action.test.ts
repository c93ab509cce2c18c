import {spawnSync} from 'node:child_process';
import {mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import {expect, it, onTestFinished} from 'vitest';
import {parse} from 'yaml';
import {controllerCommand, manifest} from '../support/controllers.js';
import {root} from './packed.js';

const action = parse(readFileSync(join(root, 'action.yml'), 'utf8'));

/** Runs the action's shell steps as a runner does, with the cache restored. */
function runAction(inputs: Record<string, string>) {
  const temp = mkdtempSync(join(tmpdir(), 'action-'));
  onTestFinished(() => rmSync(temp, {recursive: true}));
  const files = Object.fromEntries(
    ['PATH', 'OUTPUT', 'STEP_SUMMARY'].map((name) => [`GITHUB_${name}`, join(temp, name)]),
  );
  for (const file of Object.values(files)) writeFileSync(file, '');
  const read = (name: string) => readFileSync(join(temp, name), 'utf8');
  const expand = (text: string) =>
    text
      .replace('${{ runner.temp }}', temp)
      .replace('${{ steps.cache.outputs.cache-primary-key }}', 'key-')
      .replace(/\$\{\{ inputs\.(\S+) \}\}/, (_, name: string) => inputs[name] ?? action.inputs[name].default);
  symlinkSync(process.env.KUBECTL_RECONCILE_CACHE!, expand(action.runs.steps.find(({id}) => id === 'cache').with.path));

  const results = action.runs.steps
    .filter(({run}) => run)
    .map(({run, env = {}}) => {
      const PATH = [read('PATH').trim(), dirname(process.execPath), '/usr/bin', '/bin'].filter(Boolean).join(':');
      const own = Object.fromEntries(Object.entries<string>(env).map(([name, value]) => [name, expand(value)]));
      const all = {PATH, HOME: temp, RUNNER_TEMP: temp, GITHUB_ACTION_PATH: root, ...files, ...own};
      return spawnSync('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', run], {cwd: temp, env: all});
    });
  const outputs = Object.fromEntries(
    read('OUTPUT')
      .trim()
      .split('\n')
      .map((line) => line.split('=')),
  );
  return {codes: results.map(({status}) => status), outputs, summary: read('STEP_SUMMARY')};
}

it('fails the step on a flawed controller, and writes the summary and the reports', async () => {
  const args = `-f ${manifest('crd.yaml')} -f ${manifest('sample.yaml')}
    --vary 'spec.note=a b,null' --scenario remove --timeout 5s --no-shrink --controllers none
    -- ${(await controllerCommand('keeps-removed-field')).join(' ')}\n`;
  const {codes, outputs, summary} = runAction({args, 'kubernetes-version': '1.34'});
  expect([codes, outputs.verdict]).toEqual([[0, 1], 'fail']);
  expect(summary).toMatch(/^## ❌ FAIL[^]*path-dependent/);
  expect(outputs['cache-key']).toMatch(/^key-.*1\.34\.\d+-/);
  expect(readdirSync(outputs.reports)).toEqual(['report.html', 'report.json', 'report.md', 'report.xml']);
});

it('gives no verdict if stress cannot run, and says why in the summary', () => {
  const {codes, outputs, summary} = runAction({args: '-f missing.yaml'});
  expect([codes, outputs.verdict]).toEqual([[0, 2], '']);
  expect(summary).toContain('missing.yaml');
});
