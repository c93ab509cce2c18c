import {execFile} from 'node:child_process';
import {accessSync, constants, statSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {promisify} from 'node:util';
import {messageOf, UserError} from '../model/user-error.js';

export const BINARY_NAMES = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kubectl'];

/** Absolute paths. */
export interface Binaries {
  folder: string;
  /** What kube-apiserver says it is, such as `1.34.3`. */
  version: string;
  etcd: string;
  apiServer: string;
  controllerManager?: string;
  kubectl?: string;
}

/** The binaries in a folder or in its `bin`. Throws UserError if they can't make a control plane. */
export async function readBinaries(folder: string): Promise<Binaries> {
  const [etcd, apiServer, controllerManager, kubectl] = BINARY_NAMES.map((name) =>
    [resolve(folder, name), resolve(folder, 'bin', name)].find(isExecutable),
  );
  if (etcd === undefined || apiServer === undefined) {
    const missing = [etcd ? [] : 'etcd', apiServer ? [] : 'kube-apiserver'].flat().join(' or ');
    throw new UserError(`${folder} holds no executable ${missing}.`);
  }
  return {folder: resolve(folder), version: await versionOf(apiServer), etcd, apiServer, controllerManager, kubectl};
}

export function findOnPath(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const folders = (env.PATH ?? '').split(':').filter(Boolean);
  return folders.map((folder) => join(folder, name)).find(isExecutable);
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

async function versionOf(apiServer: string): Promise<string> {
  const {stdout} = await promisify(execFile)(apiServer, ['--version'], {timeout: 60_000}).catch((error: unknown) => {
    throw new UserError(`${apiServer} does not run on this machine (${messageOf(error).trim().split('\n').at(-1)}).`);
  });
  const version = /v(\d+\.\d+\.\d+)/.exec(stdout)?.[1];
  if (version === undefined) throw new UserError(`${apiServer} --version printed no Kubernetes version.`);
  return version;
}
