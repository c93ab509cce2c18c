import {fstatSync, type Stats} from 'node:fs';
import {readdir, stat} from 'node:fs/promises';
import {join} from 'node:path';
import {unreadable} from '../../sources/files/read-head.js';
import {UserError} from '../../model/user-error.js';

export interface Input {
  /** `-` is stdin. */
  path: string;
  /** For messages. */
  name: string;
  /** The folder that the user named, if the file was only found in one. */
  folder?: string;
}

/**
 * Lists the files that the arguments name, once each. Throws if `record`, which is about to be overwritten, is among
 * them.
 */
export async function listInputs(paths: string[], record?: string): Promise<Input[]> {
  const output = record === undefined ? undefined : await stat(record).then(identityOf, () => undefined);
  const seen = new Set<string>();
  const inputs: Input[] = [];

  async function visit(path: string, folder?: string): Promise<void> {
    const stats = path === '-' ? fstatSync(0) : await stat(path);
    const name = path === '-' ? 'stdin' : path;
    const identity = identityOf(stats);
    if (identity === output) throw new UserError(`--record would overwrite ${name}, an input. Give it another path.`);
    if (seen.has(identity)) return;
    seen.add(identity);
    if (!stats.isDirectory()) {
      if (folder === undefined || stats.isFile()) inputs.push({path, name, folder});
      return;
    }
    const names = (await readdir(path)).filter((each) => !each.startsWith('.')).sort();
    for (const each of names) await visit(join(path, each), folder ?? path);
  }

  for (const path of paths) {
    await visit(path).catch((error: NodeJS.ErrnoException) => {
      throw error instanceof UserError ? error : unreadable(error.path ?? path, 'file', error);
    });
  }
  return inputs;
}

function identityOf({dev, ino}: Stats): string {
  return `${dev}:${ino}`;
}
