import {mkdir, mkdtemp, rename, rm} from 'node:fs/promises';
import {dirname, join} from 'node:path';
import {isExecutable} from '../files/executable.js';
import {messageOf, UserError} from '../model/user-error.js';
import {makeScratchDir} from '../process/scratch.js';
import {BINARY_NAMES, readBinaries, versionOf, type Binaries} from './binary-folder.js';
import type {Installation, Installer, Machine} from './installer.js';
import {satisfies} from './version.js';

type Request = Omit<Installation, 'missing' | 'workDir' | 'target'>;

/** The finished folder enters the cache in one rename, so an interrupted or parallel install can't corrupt it. */
export async function install(installers: Installer[], cache: string, request: Request): Promise<Binaries> {
  await mkdir(cache, {recursive: true}).catch((error: unknown) => {
    throw new UserError(`Can't make the cache: ${messageOf(error)}. Set KUBECTL_RECONCILE_CACHE to a writable folder.`);
  });
  const staging = await makeScratchDir(cache);
  try {
    const target = join(staging.path, 'target');
    const failures = await gather(installers, request, staging.path, target);
    const gathered = await readBinaries(target).catch(() => {
      throw new UserError(
        [
          `Can't get the binaries of Kubernetes ${request.version} for the sandbox.`,
          ...failures.map((failure) => `  - ${failure}`),
          'Choose another --kubernetes-version, install micromamba, or give --assets a folder with etcd and kube-apiserver.',
        ].join('\n'),
      );
    });
    const installed = await moveInto(join(cache, gathered.version), target);
    return installed.controllerManager ? installed : {...installed, failures};
  } finally {
    await staging.remove();
  }
}

/** Asks again for what a cached version lacks. The installers must add each binary in one rename. */
export async function complete(installers: Installer[], cached: Binaries, machine: Machine): Promise<Binaries> {
  const {folder, version} = cached;
  // A read-only cache is used as it is.
  const staging = await makeScratchDir(dirname(folder)).catch(() => undefined);
  if (!staging) return cached;
  try {
    const failures = await gather(installers, {...machine, version}, staging.path, folder);
    return {...(await readBinaries(folder)), failures};
  } finally {
    await staging.remove();
  }
}

/** Takes each binary from the first source that has it. Gives why those that failed did. */
async function gather(installers: Installer[], request: Request, staging: string, target: string): Promise<string[]> {
  const failures: string[] = [];
  const bin = join(target, 'bin');
  const apiServer = join(bin, 'kube-apiserver');
  let {version} = request;
  await mkdir(bin, {recursive: true});
  for (const installer of installers) {
    const missing = BINARY_NAMES.filter((name) => !isExecutable(join(bin, name)));
    if (!installer.has(request.platform).some((name) => missing.includes(name))) continue;
    try {
      await installer.install({...request, version, missing, target, workDir: await mkdtemp(join(staging, 'work-'))});
      const given = isExecutable(apiServer) ? await versionOf(apiServer) : version;
      if (!satisfies(given, version)) throw new Error(`it gave Kubernetes ${given}`);
      version = given;
    } catch (error) {
      request.signal?.throwIfAborted();
      for (const name of missing) await rm(join(bin, name), {force: true});
      failures.push(`${installer.name}: ${messageOf(error)}`);
    }
  }
  return failures;
}

async function moveInto(destination: string, target: string): Promise<Binaries> {
  try {
    await rename(target, destination);
  } catch {
    // Another run got there first, or a damaged copy is in the way.
    const existing = await readBinaries(destination).catch(() => undefined);
    if (existing) return existing;
    await rm(destination, {recursive: true, force: true});
    await rename(target, destination);
  }
  return readBinaries(destination);
}
