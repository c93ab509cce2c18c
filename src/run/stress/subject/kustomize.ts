import {execFile} from 'node:child_process';
import {readdir} from 'node:fs/promises';
import {resolve} from 'node:path';
import {promisify} from 'node:util';
import type {KubeObject} from '../../../model/object.js';
import {LIMITS} from '../../../model/limits.js';
import {UserError} from '../../../model/user-error.js';
import {tooLarge} from '../../../files/yaml-file.js';
import {readDocuments} from './documents.js';
import {KUSTOMIZATION} from './kustomization.js';
import {sourcesOf} from './kustomize-sources.js';
import {objectsOf} from './objects.js';

/** The objects that `kubectl kustomize` builds from a folder. */
export async function kustomize(folder: string, signal?: AbortSignal): Promise<KubeObject[]> {
  const names = await readdir(folder).catch(() => {
    throw new UserError(`-k ${folder} is not a folder that can be read. Give it the one with the kustomization.yaml.`);
  });
  if (!names.some((name) => KUSTOMIZATION.test(name))) {
    throw new UserError(`-k ${folder} has no kustomization.yaml. For plain manifests, use -f ${folder}.`);
  }
  const output = outputOf(folder);
  const documents = await readDocuments(await build(folder, signal), output, signal);
  // An old kubectl can't report source files. Errors then give the line in its output.
  const sourceOf = await sourcesOf(folder, (wrapper) => build(wrapper, signal), signal).catch(() => undefined);
  signal?.throwIfAborted();
  return objectsOf(documents, (line, value) => ({
    via: 'kustomize',
    given: folder,
    ...(sourceOf?.(value) ?? {file: output, line}),
  }));
}

function outputOf(folder: string): string {
  return `the output of "kubectl kustomize ${folder}"`;
}

async function build(folder: string, signal?: AbortSignal): Promise<string> {
  try {
    // An absolute path can't be taken for a flag or a URL.
    const built = await promisify(execFile)('kubectl', ['kustomize', resolve(folder)], {
      maxBuffer: LIMITS.yamlFile,
      signal,
    });
    return built.stdout;
  } catch (error) {
    signal?.throwIfAborted();
    const {code, stderr = '', message} = error as NodeJS.ErrnoException & {stderr?: string};
    if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') throw tooLarge(outputOf(folder));
    if (code === 'ENOENT') {
      throw new UserError(
        `-k needs kubectl, which is not on the PATH. Install it, or pipe "kustomize build ${folder}" into -f -.`,
      );
    }
    throw new UserError(
      `"kubectl kustomize ${folder}" failed: ${reasonIn(stderr || message)}\nFix the kustomization, or give its CRDs with -f in place of -k.`,
    );
  }
}

/** Only the error's first line, since the others may quote a Secret. Some builds of kubectl print it as a log entry. */
function reasonIn(stderr: string): string {
  const logged = /"command failed" err=(?:<\s*|")(.*?)(?:\\n|"?$)/m.exec(stderr)?.[1]?.replaceAll('\\"', '"');
  return /^error: (.*)/im.exec(stderr)?.[1] ?? logged ?? stderr.split('\n').find((line) => !line.startsWith('#')) ?? '';
}
