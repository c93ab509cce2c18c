import {createReadStream, existsSync} from 'node:fs';
import {messageOf, UserError} from '../user-error.js';
import {readYamlFile} from '../yaml-file.js';
import type {Config} from './schema.js';

const NAME = 'reconcile.yaml';

export interface ConfigFile {
  path: string;
  /** Whether the user named it, as opposed to its being in the current folder. */
  named: boolean;
  config: Config;
}

export async function findConfig(given: string | undefined): Promise<ConfigFile | undefined> {
  if (given === undefined && !existsSync(NAME)) return undefined;
  const path = given ?? NAME;
  const bytes = await readYamlFile(createReadStream(path), path).catch((error: NodeJS.ErrnoException) => {
    if (error instanceof UserError) throw error;
    const why = {ENOENT: 'there is no such file', EISDIR: 'it is a folder'}[error.code ?? ''] ?? messageOf(error);
    throw new UserError(`Cannot read ${path}: ${why}. Give --config a file, or pass --no-config.`);
  });
  // zod and yaml are slow to load, and most runs have no file.
  const {parseConfig} = await import('./parse.js');
  return {path, named: given !== undefined, config: parseConfig(bytes, path)};
}
