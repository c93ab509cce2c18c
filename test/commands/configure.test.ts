import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {expect, it, onTestFinished} from 'vitest';
import {configured} from '../../src/commands/configure.js';
import {judgeFlags} from '../../src/commands/judge-flags.js';
import {replayWordsFor, settledForStress} from '../../src/commands/stress-config.js';
import type {Config} from '../../src/config/schema.js';
import {kubectl} from '../support/control-plane.js';

const fileOf = (keys: Partial<Config>, named = true) => ({
  path: 'r.yaml',
  named,
  config: {version: 1 as const, ...keys},
});

function run(line: string, yaml: string) {
  const cwd = mkdtempSync(join(tmpdir(), 'configure-'));
  onTestFinished(() => rmSync(cwd, {recursive: true}));
  writeFileSync(join(cwd, 'reconcile.yaml'), `version: 1\n${yaml}\n`);
  return kubectl(line.split(' '), {cwd});
}

it('lets flags beat the file', () => {
  const file = fileOf({timeout: '9s', quietPeriod: '3s', strict: true, failOn: ['hot-loop', 'stale-write']});
  const given = {timeout: 1000, allow: ['hot-loop']};
  const flags = configured(given, file, {table: judgeFlags, settled: new Set(['timeout', 'allow', 'strict'])});
  expect(flags).toEqual({...given, 'quiet-period': 3000, 'fail-on': ['stale-write']});
});

it('takes consent only from a named file, in a replay too', () => {
  const [found, none] = [fileOf({yes: true, record: 'a'}, false), new Set<string>()];
  expect(settledForStress(none, {}, false, found)).toContain('yes');
  expect(settledForStress(none, {}, false, fileOf({yes: true}))).not.toContain('yes');
  expect(replayWordsFor(found, none)).toEqual(['--config', 'r.yaml', '--yes=false', '--record=']);
});

it.each([
  [
    'reconcile-stress',
    'files: a.yaml\nyes: true',
    /^Using reconcile.yaml.*\nIgnoring "yes".*\nerror: Cannot read a.yaml/,
  ],
  ['reconcile-stress -f b.yaml', 'files: a.yaml', /Cannot read b.yaml/],
  ['reconcile-stress deploy/web', 'command: [./manager]', /sets command.*--config reconcile.yaml/],
  [
    'reconcile-stress --sandbox=false --record=',
    'files: a.yaml\nsandbox: true\nassets: x',
    /folder: targets\.\n.*read a.yaml/,
  ],
  ['reconcile-stress', 'seed: 1', /names nothing to stress/],
  ['reconcile-stress -f a.yaml --stop x', '', /--stop and --start go together/],
  ['reconcile-watch deploy', 'kubeconfig: other', /sets kubeconfig/],
  ['reconcile-watch deploy --config reconcile.yaml', 'kubeconfig: other', /^error: .*other/],
  [
    'reconcile-check a.log',
    'namespace: a\nstrict: true\ntimeout: 1s',
    /^Using reconcile.yaml from this folder: strict\.\n/,
  ],
  ['reconcile-check a.log --no-config', 'nonsense: 1', /^error: .*a\.log/],
])('%s with %j', async (line, yaml, message) => {
  const {code, stderr} = await run(line, yaml);
  expect(stderr).toMatch(message);
  expect(code).toBe(2);
});
