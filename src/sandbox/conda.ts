import {existsSync} from 'node:fs';
import {realpath, rename} from 'node:fs/promises';
import {basename, join} from 'node:path';
import {describeExit, spawnTree} from '../process/process-tree.js';
import {BINARY_NAMES, findOnPath, isExecutable} from './binary-folder.js';
import type {Installer} from './installer.js';

export const conda: Installer = {
  name: 'conda-forge',
  async install({version, workDir, target, env, progress, signal}) {
    const client = findClient(env);
    if (client === undefined) throw new Error('none of micromamba, mamba and conda is installed');
    progress(`Installing Kubernetes ${version} from conda-forge with ${basename(client)} (first run only)`);

    const prefix = join(workDir, 'prefix');
    const packages = [`kubernetes-server=${version}`, `kubernetes-client=${version}`, 'etcd'];
    // Keeps several hundred megabytes of packages out of the user's own conda folders.
    const ownEnv = {...env, CONDA_PKGS_DIRS: join(workDir, 'packages')};
    const where = ['--yes', '--prefix', prefix];
    try {
      await run(
        client,
        ['create', ...where, '--override-channels', '--channel', 'conda-forge', ...packages],
        ownEnv,
        signal,
      );
      for (const name of BINARY_NAMES)
        await rename(await realpath(join(prefix, 'bin', name)), join(target, 'bin', name));
      // The binaries look for their libraries in ../lib.
      if (existsSync(join(prefix, 'lib'))) await rename(join(prefix, 'lib'), join(target, 'lib'));
    } finally {
      // This removes the prefix from the user's list of conda environments.
      if (existsSync(prefix)) await run(client, ['env', 'remove', ...where], ownEnv).catch(() => {});
    }
  },
};

async function run(client: string, args: string[], env: NodeJS.ProcessEnv, signal?: AbortSignal): Promise<void> {
  const tree = await spawnTree(client, args, {env});
  const cancel = () => void tree.kill();
  signal?.addEventListener('abort', cancel);
  if (signal?.aborted) cancel();
  const exit = await tree.exited;
  signal?.removeEventListener('abort', cancel);
  await tree.kill();
  if (exit.code === 0) return;
  const lines = tree.lastLines().filter((line) => line.trim() !== '');
  throw new Error([`${basename(client)} ${describeExit(exit)}`, ...lines.slice(-5)].join('\n      '));
}

function findClient(env: NodeJS.ProcessEnv): string | undefined {
  // An activated shell may have these only as functions, with the executable's path in a variable.
  return [...['micromamba', 'mamba', 'conda'].map((name) => findOnPath(name, env)), env.MAMBA_EXE, env.CONDA_EXE].find(
    (path) => path !== undefined && isExecutable(path),
  );
}
