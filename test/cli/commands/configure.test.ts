import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {expect, it, onTestFinished} from 'vitest';
import {configWords} from '../../../src/cli/flags/replay.js';
import {mergeForStress, mergeForWatch} from '../../../src/library/config/merge.js';
import type {Config} from '../../../src/library/config/schema.js';
import {kubectl} from '../../support/control-plane.js';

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
  const given = {timeout: '1s', allow: ['hot-loop'], strict: false};
  expect(mergeForWatch(given, file)).toEqual({
    options: {...given, quietPeriod: '3s', failOn: ['stale-write']},
    taken: ['quietPeriod', 'failOn'],
  });
});

it('takes consent only from a named file, in a replay too', () => {
  const found = fileOf({yes: true, record: 'a', shard: '1/2', savePlans: 'plans'}, false);
  expect(mergeForStress({}, found).options.yes).toBeUndefined();
  expect(mergeForStress({}, fileOf({yes: true})).options.yes).toBe(true);
  expect(configWords(found, {}).join(' ')).toBe('--config r.yaml --yes=false --save-plans= --shard= --record=');
});

it.each([
  [{command: ['./mine']}, {stop: 'a', start: 'b'}, []],
  [{stop: 'a', start: 'b'}, {command: './theirs'}, []],
  [{shrink: false}, {shrinkTime: '5s'}, []],
  [{shrinkTime: '5s'}, {shrink: false}, []],
  [{}, {command: './theirs', exec: [], shard: '1/2'}, ['shard', 'command', 'exec']],
])('with %j, takes from %j only %j', (given, keys, taken) => {
  expect(mergeForStress(given, fileOf(keys)).taken).toEqual(taken);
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
  ['reconcile-stress deploy/web', 'savePlans: a\nplan: b', /sets plan, savePlans, which/],
  ['reconcile-stress --shard= --save-plans=', 'files: a.yaml\nshard: 1/2', /folder: targets\.\n.*read a.yaml/],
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
