import {execFile} from 'node:child_process';
import {existsSync} from 'node:fs';
import {readdir, realpath, rename, stat} from 'node:fs/promises';
import {basename, join} from 'node:path';
import {promisify} from 'node:util';
import {findOnPath, isExecutable} from '../files/executable.js';
import {describeExit, spawnTree} from '../process/process-tree.js';
import type {Installer} from './installer.js';

const CHANNEL = ['--override-channels', '--channel', 'conda-forge'];
const PROGRESS_MS = 2000;

export const conda: Installer = {
  name: 'conda-forge',
  has: (platform) => [...(hasEtcd(platform) ? ['etcd'] : []), 'kube-apiserver', 'kube-controller-manager', 'kubectl'],
  async versions({env, signal}) {
    const client = clientIn(env);
    if (client === undefined) return [];
    const args = ['search', '--json', ...CHANNEL, 'kubernetes-server'];
    const {stdout} = await promisify(execFile)(client, args, {env, signal, maxBuffer: Infinity});
    // Each client nests the packages in its own way.
    return [...stdout.matchAll(/"version":\s*"([^"]+)"/g)].map(([, version = '']) => version);
  },
  async install({version, platform, workDir, target, env, progress, signal}) {
    const client = findClient(env);
    const text = `Installing Kubernetes ${version} from conda-forge with ${basename(client)} (first run only)`;
    progress(text);

    const [prefix, downloads] = [join(workDir, 'prefix'), join(workDir, 'packages')];
    // Keeps several hundred megabytes of packages out of the user's own conda folders.
    const ownEnv = {...env, CONDA_PKGS_DIRS: downloads};
    const where = ['--yes', '--prefix', prefix];
    const meter = setInterval(() => {
      bytesIn(downloads).then(
        (bytes) => progress(`${text}: ${Math.floor(bytes / 1e6)} MB`),
        () => {},
      );
    }, PROGRESS_MS);
    try {
      await run(client, ['create', ...where, ...CHANNEL, ...packagesFor(platform, version)], ownEnv, signal);
      for (const name of conda.has(platform))
        await rename(await realpath(join(prefix, 'bin', name)), join(target, 'bin', name));
      // The binaries look for their libraries in ../lib.
      if (existsSync(join(prefix, 'lib'))) await rename(join(prefix, 'lib'), join(target, 'lib'));
    } finally {
      clearInterval(meter);
      // This removes the prefix from the user's list of conda environments.
      if (existsSync(prefix)) await run(client, ['env', 'remove', ...where], ownEnv).catch(() => {});
    }
  },
};

export function packagesFor(platform: string, version: string): string[] {
  return [`kubernetes-server=${version}`, `kubernetes-client=${version}`, ...(hasEtcd(platform) ? ['etcd'] : [])];
}

/** Elsewhere, asking for it would fail the whole solve. */
function hasEtcd(platform: string): boolean {
  return platform === 'linux-amd64';
}

/** What the client has downloaded and unpacked so far. Its own output shows that only on a terminal. */
async function bytesIn(folder: string): Promise<number> {
  const names = await readdir(folder, {recursive: true});
  const sizes = await Promise.all(
    names.map((name) =>
      stat(join(folder, name)).then(
        ({size}) => size,
        () => 0,
      ),
    ),
  );
  return sizes.reduce((sum, size) => sum + size, 0);
}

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

export function findClient(env: NodeJS.ProcessEnv): string {
  const client = clientIn(env);
  if (client === undefined) throw new Error('none of micromamba, mamba and conda is installed');
  return client;
}

function clientIn(env: NodeJS.ProcessEnv): string | undefined {
  // An activated shell may have these only as functions, with the executable's path in a variable.
  const paths = [
    ...['micromamba', 'mamba', 'conda'].map((name) => findOnPath(name, env)),
    env.MAMBA_EXE,
    env.CONDA_EXE,
  ];
  return paths.find((path) => path !== undefined && isExecutable(path));
}
