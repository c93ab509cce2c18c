import {readdir} from 'node:fs/promises';
import {homedir} from 'node:os';
import {join, resolve} from 'node:path';
import {TOOL} from '../model/tool.js';
import {messageOf, UserError} from '../model/user-error.js';
import {binariesOnPath, readBinaries, type Binaries} from './binary-folder.js';
import {conda} from './conda.js';
import {envtest} from './envtest.js';
import {etcdOnPath} from './etcd-on-path.js';
import {complete, install} from './install.js';
import {PLATFORM, type Machine} from './installer.js';
import {kubernetesRelease} from './kubernetes-release.js';
import {candidates, DEFAULT_VERSION, newestFirst, parseVersion, satisfies} from './version.js';

const INSTALLERS = [conda, etcdOnPath, envtest, kubernetesRelease];

export interface BinaryOptions extends Partial<Machine> {
  /** `1.34`, `1.34.3` or `latest`. */
  version?: string;
  /** A folder that holds the binaries. */
  assets?: string;
}

/** Looks in the named folder, else in the cache, else on PATH, else installs into the cache. */
export async function findBinaries(options: BinaryOptions = {}): Promise<Binaries> {
  const machine = machineOf(options);
  const {version, unasked} = await resolveVersion(options.version, machine);
  return {...(await findOrInstall(machine, options.assets, version)), unasked};
}

/** The version that a sandbox would run, which may lack its patch number. It installs nothing. */
export async function sandboxVersion(options: BinaryOptions = {}): Promise<string> {
  const machine = machineOf(options);
  const {version} = await resolveVersion(options.version, machine);
  if (version !== undefined) return version;
  const {chosen, partlyCached} = await findInstalled(machine, options.assets, undefined);
  return (chosen ?? partlyCached)?.version ?? DEFAULT_VERSION;
}

async function findOrInstall(machine: Machine, assets?: string, asked?: string): Promise<Binaries> {
  const {chosen, partlyCached, partlyOnPath} = await findInstalled(machine, assets, asked);
  if (chosen) return chosen;
  if (partlyCached) return complete([kubernetesRelease], partlyCached, machine);
  const version = asked ?? DEFAULT_VERSION;
  return install(INSTALLERS, cacheOf(machine), {...machine, version}).catch((error: unknown) => {
    if (!partlyOnPath || machine.signal?.aborted) throw error;
    return partlyOnPath;
  });
}

/** Binaries with no controller manager are `chosen` only if the user named their folder. */
async function findInstalled(
  machine: Machine,
  assets: string | undefined,
  asked: string | undefined,
): Promise<{chosen?: Binaries; partlyCached?: Binaries; partlyOnPath?: Binaries}> {
  const {env} = machine;
  if (assets !== undefined) return {chosen: await fromNamedFolder(assets, '--assets', asked)};
  if (env.KUBEBUILDER_ASSETS)
    return {chosen: await fromNamedFolder(env.KUBEBUILDER_ASSETS, 'KUBEBUILDER_ASSETS', asked)};

  const cached = await fromCache(cacheOf(machine), asked ?? DEFAULT_VERSION);
  if (cached?.controllerManager) return {chosen: cached};
  const found = await binariesOnPath(env);
  const onPath = found && satisfies(found.version, asked ?? found.version) ? found : undefined;
  return onPath?.controllerManager ? {chosen: onPath} : {partlyCached: cached, partlyOnPath: onPath};
}

/** `1.31` or `1.31.4`, from what the user typed. `latest` is the newest that a source, the cache or PATH has. */
async function resolveVersion(
  text: string | undefined,
  machine: Machine,
): Promise<Partial<Pick<Binaries, 'version' | 'unasked'>>> {
  if (text === undefined) return {};
  if (text.trim() !== 'latest') return {version: parseVersion(text)};
  machine.progress('Looking for the newest Kubernetes');
  const lists = await Promise.allSettled([
    ...INSTALLERS.flatMap((installer) => installer.versions?.(machine) ?? []),
    readdir(cacheOf(machine)).catch(() => []),
    binariesOnPath(machine.env).then((found) => (found ? [found.version] : [])),
  ]);
  machine.signal?.throwIfAborted();
  const [version] = newestFirst(lists.flatMap((list) => (list.status === 'fulfilled' ? list.value : [])));
  const unasked = lists.flatMap((list) => (list.status === 'rejected' ? messageOf(list.reason).trim() : []));
  if (version) return {version, unasked};
  const reasons = unasked.map((reason) => `  - ${reason}`);
  throw new UserError(
    ["Can't find the newest Kubernetes.", ...reasons, 'Give --kubernetes-version as 1.34.'].join('\n'),
  );
}

function machineOf({platform = PLATFORM, env = process.env, progress = () => {}, signal}: BinaryOptions): Machine {
  return {platform, env, progress, signal};
}

function cacheOf({env, platform}: Machine): string {
  return join(cacheDir(env), platform);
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
