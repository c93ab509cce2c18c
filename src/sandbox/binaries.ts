import {mkdir, readdir, rename, rm} from 'node:fs/promises';
import {homedir} from 'node:os';
import {join, resolve} from 'node:path';
import {TOOL} from '../model/tool.js';
import {makeScratchDir} from '../process/scratch.js';
import {messageOf, UserError} from '../model/user-error.js';
import {readBinaries, type Binaries} from './binary-folder.js';
import {conda} from './conda.js';
import {envtest, PLATFORM} from './envtest.js';
import type {Installation, Installer} from './installer.js';
import {candidates, DEFAULT_VERSION, parseVersion, satisfies} from './version.js';

export interface BinaryOptions {
  version?: string;
  /** A folder that holds the binaries. */
  assets?: string;
  progress?: (text: string) => void;
  signal?: AbortSignal;
  env?: NodeJS.ProcessEnv;
  installers?: Installer[];
}

/** Looks in the named folder, else in the cache, else installs into the cache. */
export async function findBinaries(options: BinaryOptions = {}): Promise<Binaries> {
  const {assets, signal, env = process.env, progress = () => {}, installers = [conda, envtest]} = options;
  const asked = options.version === undefined ? undefined : parseVersion(options.version);
  if (assets !== undefined) return fromNamedFolder(assets, '--assets', asked);
  if (env.KUBEBUILDER_ASSETS) return fromNamedFolder(env.KUBEBUILDER_ASSETS, 'KUBEBUILDER_ASSETS', asked);

  const version = asked ?? DEFAULT_VERSION;
  const cache = join(cacheDir(env), PLATFORM);
  const cached = await fromCache(cache, version);
  if (cached) return cached;

  await mkdir(cache, {recursive: true}).catch((error: unknown) => {
    throw new UserError(`Can't make the cache: ${messageOf(error)}. Set KUBECTL_RECONCILE_CACHE to a writable folder.`);
  });
  const failures: string[] = [];
  for (const installer of installers) {
    try {
      return await install(installer, cache, {version, env, progress, signal});
    } catch (error) {
      signal?.throwIfAborted();
      failures.push(`  - ${installer.name}: ${messageOf(error)}`);
    }
  }
  throw new UserError(
    [
      `Can't get the binaries of Kubernetes ${version} for the sandbox.`,
      ...failures,
      'Choose another --kubernetes-version, install micromamba, or give --assets a folder with etcd and kube-apiserver.',
    ].join('\n'),
  );
}

export function cacheDir(env: NodeJS.ProcessEnv): string {
  return resolve(env.KUBECTL_RECONCILE_CACHE || join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), TOOL));
}

async function fromNamedFolder(folder: string, namedBy: string, version: string | undefined): Promise<Binaries> {
  const fix = `Point ${namedBy} at other binaries, or drop it to have them installed.`;
  const binaries = await readBinaries(folder).catch((error: unknown) => {
    throw new UserError(`${messageOf(error)} ${fix}`);
  });
  if (version !== undefined && !satisfies(binaries.version, version)) {
    throw new UserError(`${folder} holds Kubernetes ${binaries.version}, not ${version}. ${fix}`);
  }
  return binaries;
}

/** The newest that works, unless only an older one has a controller manager. */
async function fromCache(cache: string, version: string): Promise<Binaries | undefined> {
  let partial;
  for (const name of candidates(await readdir(cache).catch(() => []), version)) {
    const binaries = await readBinaries(join(cache, name)).catch(() => undefined);
    if (binaries?.controllerManager) return binaries;
    partial ??= binaries;
  }
  return partial;
}

/** The finished folder enters the cache in one rename, so an interrupted or parallel install can't corrupt it. */
async function install(
  installer: Installer,
  cache: string,
  request: Omit<Installation, 'workDir' | 'target'>,
): Promise<Binaries> {
  const staging = await makeScratchDir(cache);
  try {
    const workDir = join(staging.path, 'work');
    const target = join(staging.path, 'target');
    await mkdir(workDir);
    await mkdir(join(target, 'bin'), {recursive: true});
    await installer.install({...request, workDir, target});

    const {version} = await readBinaries(target);
    if (!satisfies(version, request.version)) throw new Error(`it gave Kubernetes ${version}`);
    const destination = join(cache, version);
    try {
      await rename(target, destination);
    } catch {
      // Another run got there first, or a damaged copy is in the way.
      const existing = await readBinaries(destination).catch(() => undefined);
      if (existing) return existing;
      await rm(destination, {recursive: true, force: true});
      await rename(target, destination);
    }
    return await readBinaries(destination);
  } finally {
    await staging.remove();
  }
}
