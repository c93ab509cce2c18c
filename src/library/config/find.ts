import {existsSync} from 'node:fs';
import {resolve} from 'node:path';
import {messageOf, UserError} from '../../model/user-error.js';
import type {Config} from './schema.js';

export const CONFIG_NAME = 'reconcile.yaml';

export interface ConfigFile {
  path: string;
  /** Whether the user named it, as opposed to its being in the current folder. */
  named: boolean;
  config: Config;
}

export async function findConfig(given: string | undefined, signal?: AbortSignal): Promise<ConfigFile | undefined> {
  if (given === undefined && !existsSync(CONFIG_NAME)) return undefined;
  const path = given ?? CONFIG_NAME;
  // These are slow to load, and most runs have no file.
  const [{readYamlFile}, {parseConfig}] = await Promise.all([import('../../files/yaml-file.js'), import('./parse.js')]);
  const bytes = await readYamlFile(resolve(path), path, signal).catch((error: NodeJS.ErrnoException) => {
    signal?.throwIfAborted();
    if (error instanceof UserError) throw error;
    const why = {ENOENT: 'there is no such file', EISDIR: 'it is a folder'}[error.code ?? ''] ?? messageOf(error);
    throw new UserError(`Cannot read ${path}: ${why}. Give --config a file, or pass --no-config.`);
  });
  return {path, named: given !== undefined, config: parseConfig(bytes, path)};
}
