import {execFile} from 'node:child_process';
import {devNull} from 'node:os';
import {dirname, resolve} from 'node:path';
import {promisify} from 'node:util';
import {findOnPath, isExecutable} from '../files/executable.js';
import {messageOf, UserError} from '../model/user-error.js';
import {minorOf, satisfies} from './version.js';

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
  /** Why the sources that were just tried gave no controller manager. */
  failures?: string[];
  /** For `latest`: why some sources could not be asked for a newer version. */
  unasked?: string[];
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

/** Undefined unless they can make a control plane. A controller manager of another minor version is left out. */
export async function binariesOnPath(env: NodeJS.ProcessEnv): Promise<Binaries | undefined> {
  const [etcd, apiServer, manager, kubectl] = BINARY_NAMES.map((name) => findOnPath(name, env)).map(
    (path) => path && resolve(path),
  );
  if (!etcd || !apiServer || !(await printedVersionOf(etcd).then(Boolean, () => false))) return undefined;
  const [version, managerVersion] = await Promise.all(
    [apiServer, manager].map(async (path) => path && (await versionOf(path).catch(() => undefined))),
  );
  if (!version) return undefined;
  const controllerManager = managerVersion && satisfies(managerVersion, minorOf(version)) ? manager : undefined;
  return {folder: dirname(apiServer), version, etcd, apiServer, controllerManager, kubectl};
}

/** It runs as in the sandbox, away from the user's home and folder, where a version manager's shim may not. */
export async function printedVersionOf(binary: string, ...flags: string[]): Promise<string> {
  const env = {PATH: process.env.PATH, HOME: devNull, ETCD_UNSUPPORTED_ARCH: process.arch};
  const options = {cwd: '/', env, timeout: 60_000};
  const {stdout} = await promisify(execFile)(resolve(binary), [...flags, '--version'], options).catch(
    (error: unknown) => {
      throw new UserError(`${binary} does not run on this machine (${messageOf(error).trim().split('\n').at(-1)}).`);
    },
  );
  return stdout;
}

export async function versionOf(binary: string): Promise<string> {
  const version = /v(\d+\.\d+\.\d+)/.exec(await printedVersionOf(binary))?.[1];
  if (version === undefined) throw new UserError(`${binary} --version printed no Kubernetes version.`);
  return version;
}
