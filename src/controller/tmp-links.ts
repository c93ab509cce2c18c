import {existsSync} from 'node:fs';
import {lstat, mkdir, readlink, rm, rmdir, symlink} from 'node:fs/promises';
import {dirname, posix} from 'node:path';
import {TOOL} from '../model/tool.js';
import {shellWords} from '../model/shell.js';
import {startWatchdog} from '../process/watchdog.js';
import {pathUnder} from './mounts.js';

/**
 * Many operators have the path of a mount under /tmp compiled in. Where nothing is at that path, this links it to the
 * same path under `root`. The returned function removes the links; a watchdog does so if this process is killed.
 */
export async function linkFromTmp(root: string, mountPaths: string[]): Promise<() => Promise<void>> {
  const links: string[] = [];
  /** The innermost come first. */
  const madeFolders: string[] = [];
  const targetOf = (path: string): Promise<string> => readlink(path).catch(() => '');
  const link = async (path: string): Promise<void> => {
    const folders: string[] = [];
    for (let folder = dirname(path); folder !== '/tmp'; folder = dirname(folder)) folders.unshift(folder);
    for (const folder of folders) {
      if (await mkdir(folder, {recursive: true, mode: 0o700})) madeFolders.unshift(folder);
      const found = await lstat(folder);
      if (!found.isDirectory() || found.uid !== process.getuid?.()) return;
    }
    // A power cut leaves a link to a folder that has gone.
    if (!existsSync(path) && (await targetOf(path)).includes(`/${TOOL}-`)) await rm(path);
    await symlink(pathUnder(root, path), path);
    links.push(path);
  };
  for (const path of mountPaths.map((each) => posix.normalize(each))) {
    if (/^\/tmp\/./.test(path)) await link(path).catch(() => {});
  }
  const script = [
    ...links.map(
      (path) => `[ "$(readlink ${shellWords([path])})" = "$1"${shellWords([path])} ] && ${shellWords(['rm', path])}`,
    ),
    ...madeFolders.map((folder) => shellWords(['rmdir', folder])),
  ];
  const watchdog = script.length > 0 ? await startWatchdog(script.join('\n')) : undefined;
  watchdog?.arm(root);
  return async () => {
    // Another program may have put something of its own there meanwhile.
    for (const path of links) if ((await targetOf(path)) === pathUnder(root, path)) await rm(path).catch(() => {});
    for (const folder of madeFolders) await rmdir(folder).catch(() => {});
    await watchdog?.dismiss();
  };
}
