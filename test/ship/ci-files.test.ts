import {execFile} from 'node:child_process';
import {mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {promisify} from 'node:util';
import {afterAll, beforeAll, expect, it} from 'vitest';
import {parse} from 'yaml';
import {findOnPath} from '../../src/sandbox/binary-folder.js';

const run = promisify(execFile);
const example = (name: string) => join(import.meta.dirname, '../../docs/examples/ci', name);
const scratch = mkdtempSync(join(tmpdir(), 'ci-files-'));
const prefix = join(scratch, 'linters');
const lint = (linter: string, file: string) =>
  run(join(prefix, 'bin', linter), [file], {cwd: scratch, env: {PATH: join(prefix, 'bin')}});

const {env} = process;
const client = [
  ...['micromamba', 'mamba', 'conda'].map((name) => findOnPath(name, env)),
  env.MAMBA_EXE,
  env.CONDA_EXE,
].find(Boolean);

beforeAll(async () => {
  if (!client) throw new Error('Install micromamba, mamba or conda, through which this test gets actionlint.');
  const from = ['--override-channels', '--channel', 'conda-forge'];
  await run(client, ['create', '--yes', '--quiet', '--prefix', prefix, ...from, 'actionlint', 'shellcheck']);
});
afterAll(async () => {
  // Takes it off the user's list of environments.
  if (client) await run(client, ['env', 'remove', '--yes', '--prefix', prefix]).catch(() => {});
  rmSync(scratch, {recursive: true, force: true});
});

it('has a GitHub workflow that actionlint accepts, and would not accept with a mistake', async () => {
  expect(await lint('actionlint', example('github-actions.yaml'))).toEqual({stdout: '', stderr: ''});

  const mistaken = join(scratch, 'mistaken.yaml');
  writeFileSync(mistaken, readFileSync(example('github-actions.yaml'), 'utf8').replace('matrix.shard', 'matrix.part'));
  await expect(lint('actionlint', mistaken)).rejects.toMatchObject({stdout: expect.stringContaining('"part"')});
});

it('has a script that shellcheck accepts', async () => {
  expect(await lint('shellcheck', example('reconcile.sh'))).toEqual({stdout: '', stderr: ''});
});

it('has GitLab jobs that are valid shell, and always end in the merge', async () => {
  const jobs = parse(readFileSync(example('gitlab-ci.yaml'), 'utf8'));
  const lines = Object.values<any>(jobs).flatMap((job) => [...(job.before_script ?? []), ...(job.script ?? [])]);
  const script = join(scratch, 'gitlab.sh');
  writeFileSync(script, ['#!/bin/sh', ...lines, ''].join('\n'));
  expect(await lint('shellcheck', script)).toEqual({stdout: '', stderr: ''});
  expect(jobs['reconcile-verdict']).toMatchObject({needs: ['reconcile-stress'], when: 'always'});
});
