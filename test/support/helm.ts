import {execFile} from 'node:child_process';
import {join} from 'node:path';
import {promisify} from 'node:util';
import {cacheDir} from '../../src/sandbox/binaries.js';
import {findOnPath, isExecutable} from '../../src/files/executable.js';
import {findClient} from '../../src/sandbox/conda.js';

/** The path of helm: the one on PATH, else conda-forge's, which is installed once beside the sandbox's binaries. */
export async function findHelm(): Promise<string> {
  const {env} = process;
  const prefix = join(cacheDir(env), 'test-helm');
  const helm = findOnPath('helm', env) ?? join(prefix, 'bin', 'helm');
  if (isExecutable(helm)) return helm;
  const client = findClient(env);
  const from = ['--override-channels', '--channel', 'conda-forge'];
  await promisify(execFile)(client, ['create', '--yes', '--quiet', '--prefix', prefix, ...from, 'kubernetes-helm']);
  return helm;
}
