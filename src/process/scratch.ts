import {mkdtemp, readdir, readFile, rm, stat, writeFile} from 'node:fs/promises';
import {tmpdir, uptime} from 'node:os';
import {join, resolve} from 'node:path';
import {TOOL} from '../model/tool.js';
import {messageOf, UserError} from '../model/user-error.js';
import {isFromThisHost, isRunning, ownProcessIdentity} from './process-identity.js';
import {startWatchdog} from './watchdog.js';

/** Holds the identity of the process that made the folder. */
const OWNER_FILE = '.owner';

export interface ScratchDir {
  path: string;
  remove(): Promise<void>;
}

/** A private folder (mode 0700) that is removed when this process ends, even by SIGKILL. */
export async function makeScratchDir(parent: string = tmpdir()): Promise<ScratchDir> {
  // Remove it twice, because our child processes are being killed at the same moment and may still write there.
  const watchdog = await startWatchdog('rm -rf -- "$1"; sleep 1; rm -rf -- "$1"');
  const path = await mkdtemp(resolve(parent, `${TOOL}-`)).catch(async (error: unknown) => {
    await watchdog.dismiss();
    const fix = parent === tmpdir() ? ' Set TMPDIR to a folder that you can write to.' : '';
    throw new UserError(`Can't make a temporary folder in ${parent}: ${messageOf(error)}.${fix}`);
  });
  watchdog.arm(path);
  // On a full disk, whatever the folder is for will fail with a better message.
  await writeFile(join(path, OWNER_FILE), ownProcessIdentity()).catch(() => {});
  return {
    path,
    async remove() {
      await rm(path, {recursive: true, force: true, maxRetries: 3});
      await watchdog.dismiss();
    },
  };
}

/** The scratch folders whose process and watchdog both ended without removing them, as in a power cut. */
export async function staleScratchDirs(parent: string): Promise<string[]> {
  const names = await readdir(parent).catch(() => []);
  const paths = names.filter((name) => name.startsWith(`${TOOL}-`)).map((name) => resolve(parent, name));
  const stale = await Promise.all(paths.map((path) => isStale(join(path, OWNER_FILE)).catch(() => false)));
  return paths.filter((_, index) => stale[index]);
}

async function isStale(ownerFile: string): Promise<boolean> {
  const [owner, {uid, mtimeMs}] = await Promise.all([readFile(ownerFile, 'utf8'), stat(ownerFile)]);
  if (uid !== process.getuid?.() || !isFromThisHost(owner)) return false;
  const bootedAt = Date.now() - uptime() * 1000;
  return !(isRunning(owner) ?? mtimeMs > bootedAt);
}
