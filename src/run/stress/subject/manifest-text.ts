import {messageOf, UserError} from '../../../model/user-error.js';
import {decodeYaml, readYamlFile} from '../../../files/yaml-file.js';

/** `-` is stdin. */
export async function readManifestText(file: string, signal?: AbortSignal): Promise<string> {
  const bytes = await readYamlFile(file, file === '-' ? 'stdin' : file, signal).catch((error: unknown) => {
    signal?.throwIfAborted();
    return cannotRead(file, error);
  });
  return decodeYaml(bytes);
}

export function cannotRead(path: string, error: unknown, flag = '-f'): never {
  if (error instanceof UserError) throw error;
  const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
  throw new UserError(
    `Cannot read ${path}: ${missing ? 'there is no such file' : messageOf(error)}. Check the path after ${flag}.`,
  );
}
