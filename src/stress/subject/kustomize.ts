import {execFile} from 'node:child_process';
import {readdir} from 'node:fs/promises';
import {resolve} from 'node:path';
import {promisify} from 'node:util';
import {UserError} from '../../user-error.js';
import {KUSTOMIZATION} from './folder.js';

const MOST_BYTES = 256 * 1024 * 1024;

/** The YAML that `kubectl kustomize` builds from a folder. */
export async function kustomize(folder: string, signal?: AbortSignal): Promise<string> {
  const names = await readdir(folder).catch(() => {
    throw new UserError(`-k ${folder} is not a folder that can be read. Give it the one with the kustomization.yaml.`);
  });
  if (!names.some((name) => KUSTOMIZATION.test(name))) {
    throw new UserError(`-k ${folder} has no kustomization.yaml. For plain manifests, use -f ${folder}.`);
  }
  try {
    // An absolute path can't be taken for a flag or a URL.
    const built = await promisify(execFile)('kubectl', ['kustomize', resolve(folder)], {maxBuffer: MOST_BYTES, signal});
    return built.stdout;
  } catch (error) {
    signal?.throwIfAborted();
    const {code, stderr = '', message} = error as NodeJS.ErrnoException & {stderr?: string};
    if (code === 'ENOENT') {
      throw new UserError(
        `-k needs kubectl, which is not on the PATH. Install it, or pipe "kustomize build ${folder}" into -f -.`,
      );
    }
    // The lines after the first may quote a Secret.
    const why = /^error: (.*)/im.exec(stderr)?.[1] ?? (stderr || message).split('\n', 1).join();
    throw new UserError(`"kubectl kustomize ${folder}" failed: ${why}`);
  }
}
