import {execFile} from 'node:child_process';
import {mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {promisify} from 'node:util';
import {afterAll, beforeAll, expect, it} from 'vitest';
import {parse} from 'yaml';
import {findClient} from '../../src/sandbox/conda.js';

const run = promisify(execFile);
const example = (name: string) => join(import.meta.dirname, '../../docs/examples/ci', name);
const scratch = mkdtempSync(join(tmpdir(), 'ci-files-'));
const prefix = join(scratch, 'linters');
const lint = (linter: string, file: string) =>
  run(join(prefix, 'bin', linter), [file], {cwd: scratch, env: {PATH: join(prefix, 'bin')}});

const client = findClient(process.env);

beforeAll(async () => {
  const from = ['--override-channels', '--channel', 'conda-forge'];
  await run(client, ['create', '--yes', '--quiet', '--prefix', prefix, ...from, 'actionlint', 'shellcheck']);
});
afterAll(async () => {
  // Takes it off the user's list of environments.
  await run(client, ['env', 'remove', '--yes', '--prefix', prefix]).catch(() => {});
  rmSync(scratch, {recursive: true, force: true});
});

it('has a GitHub workflow that actionlint accepts, and would not accept with a mistake', async () => {
  expect(await lint('actionlint', example('github-actions.yaml'))).toEqual({stdout: '', stderr: ''});

  const mistaken = join(scratch, 'mistaken.yaml');
  writeFileSync(mistaken, readFileSync(example('github-actions.yaml'), 'utf8').replace('matrix.shard', 'matrix.part'));
  await expect(lint('actionlint', mistaken)).rejects.toMatchObject({stdout: expect.stringContaining('"part"')});
});

it('has an action that actionlint accepts a use of, and whose steps shellcheck accepts', async () => {
  const action = readFileSync(join(import.meta.dirname, '../../action.yml'), 'utf8');
  for (const folder of ['.git', '.github/workflows']) mkdirSync(join(scratch, folder), {recursive: true});
  writeFileSync(join(scratch, 'action.yml'), action);
  const using = (input: string) => {
    const steps = [{uses: './', with: {[input]: 'x'}}];
    const file = join(scratch, '.github/workflows/use.yaml');
    writeFileSync(file, JSON.stringify({on: 'push', jobs: {stress: {'runs-on': 'ubuntu-latest', steps}}}));
    return lint('actionlint', file);
  };
  expect(await using('args')).toEqual({stdout: '', stderr: ''});
  await expect(using('flags')).rejects.toMatchObject({stdout: expect.stringContaining('"flags" is not defined')});

  const script = join(scratch, 'action.sh');
  writeFileSync(
    script,
    ['#!/bin/bash', 'set -e', ...parse(action).runs.steps.flatMap(({run}) => run ?? [])].join('\n'),
  );
  expect(await lint('shellcheck', script)).toEqual({stdout: '', stderr: ''});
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
