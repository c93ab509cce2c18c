import {mkdtemp, rm} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import {resolve} from 'node:path';
import {TOOL} from '../history/tool.js';
import {messageOf, UserError} from '../user-error.js';
import {startWatchdog} from './watchdog.js';

export interface ScratchDir {
  path: string;
  remove(): Promise<void>;
}

/** A private folder (mode 0700) that is removed when we end, even by SIGKILL. */
export async function makeScratchDir(parent: string = tmpdir()): Promise<ScratchDir> {
  // Twice, because our other processes die at the same moment and may still write there.
  const watchdog = await startWatchdog('rm -rf -- "$1"; sleep 1; rm -rf -- "$1"');
  const path = await mkdtemp(resolve(parent, `${TOOL}-`)).catch(async (error: unknown) => {
    await watchdog.dismiss();
    const fix = parent === tmpdir() ? ' Set TMPDIR to a folder that you can write to.' : '';
    throw new UserError(`Can't make a temporary folder in ${parent}: ${messageOf(error)}.${fix}`);
  });
  watchdog.arm(path);
  return {
    path,
    async remove() {
      await rm(path, {recursive: true, force: true, maxRetries: 3});
      await watchdog.dismiss();
    },
  };
}
