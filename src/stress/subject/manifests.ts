import {readdir, readFile, stat} from 'node:fs/promises';
import {join} from 'node:path';
import {buffer} from 'node:stream/consumers';
import {parseAllDocuments} from 'yaml';
import {isMap, type KubeObject} from '../../history/object.js';
import {messageOf, UserError} from '../../user-error.js';

const MANIFEST = /\.(ya?ml|json)$/i;
const KUSTOMIZATION = /^kustomization\.ya?ml$/i;

/** The objects in files, in folders (not in those below them, as with kubectl) and, for `-`, on stdin. */
export async function readManifests(paths: string[]): Promise<KubeObject[]> {
  const objects: KubeObject[] = [];
  for (const path of paths) {
    const found: KubeObject[] = [];
    for (const file of await filesAt(path)) found.push(...parseManifests(decode(await read(file)), file));
    if (found.length === 0) throw new UserError(`-f ${path} holds no Kubernetes object. Give YAML or JSON manifests.`);
    objects.push(...found);
  }
  return objects;
}

async function filesAt(path: string): Promise<string[]> {
  if (path === '-') return [path];
  const found = await stat(path).catch((error: unknown) => cannotRead(path, error));
  if (!found.isDirectory()) return [path];
  const names = await readdir(path).catch((error: unknown) => cannotRead(path, error));
  return names
    .filter((name) => MANIFEST.test(name) && !KUSTOMIZATION.test(name))
    .sort()
    .map((name) => join(path, name));
}

function read(file: string): Promise<Buffer> {
  return file === '-' ? buffer(process.stdin) : readFile(file).catch((error: unknown) => cannotRead(file, error));
}

function cannotRead(path: string, error: unknown): never {
  const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
  throw new UserError(
    `Cannot read ${path}: ${missing ? 'there is no such file' : messageOf(error)}. Check the path after -f.`,
  );
}

/** PowerShell's `>` writes UTF-16. TextDecoder drops the byte-order mark. */
export function decode(bytes: Buffer): string {
  const mark = bytes.subarray(0, 2).toString('hex');
  return new TextDecoder({fffe: 'utf-16le', feff: 'utf-16be'}[mark] ?? 'utf-8').decode(bytes);
}

export function parseManifests(text: string, file: string): KubeObject[] {
  const name = file === '-' ? 'stdin' : file;
  return parseAllDocuments(text, {merge: true}).flatMap((document, index) => {
    const [error] = document.errors;
    // The parser's message goes on to quote the line, which may be a Secret's.
    if (error) throw new UserError(`${name} is not valid YAML: ${error.message.split(/:?\n/, 1).join()}.`);
    try {
      return objectsIn(document.toJS());
    } catch (problem) {
      throw new UserError(`${name}, document ${index + 1}: ${messageOf(problem)}.`);
    }
  });
}

function objectsIn(value: unknown): KubeObject[] {
  if (value === null || value === undefined) return [];
  if (Array.isArray(value)) return value.flatMap(objectsIn);
  if (!isMap(value) || typeof value.apiVersion !== 'string' || typeof value.kind !== 'string') {
    throw new Error('it is not a Kubernetes object. Give it an apiVersion and a kind');
  }
  if (value.kind.endsWith('List') && Array.isArray(value.items)) return value.items.flatMap(objectsIn);
  if (!isMap(value.metadata) || typeof value.metadata.name !== 'string') {
    throw new Error(`the ${value.kind} has no name. Give it a metadata.name`);
  }
  return [value as unknown as KubeObject];
}
