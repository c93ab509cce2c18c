import {createReadStream} from 'node:fs';
import {readdir, stat} from 'node:fs/promises';
import {join} from 'node:path';
import {isMap, type Json, type KubeObject} from '../../history/object.js';
import {mapOf} from '../../sources/body-facts.js';
import {messageOf, UserError} from '../../user-error.js';
import {decodeYaml, readYamlFile} from '../../yaml-file.js';
import {parseDocuments} from './documents.js';
import {changesObjects, claimsToBeObject, isKustomization, isOwnConfig, KUSTOMIZATION, roleIn} from './folder.js';
import {kustomize} from './kustomize.js';

const MANIFEST = /\.(ya?ml|json)$/i;

export interface ManifestPaths {
  /** Files, folders (not those below them, as with kubectl) and `-` for stdin. */
  files: string[];
  /** Folders for kubectl to build. Their objects come first. */
  kustomize?: string[];
}

export async function readManifests(
  paths: ManifestPaths,
  note: (text: string) => void = () => {},
  signal?: AbortSignal,
): Promise<KubeObject[]> {
  const found: KubeObject[][] = [];
  const take = (objects: KubeObject[], source: string): void => {
    if (objects.length === 0) throw new UserError(`${source} holds no Kubernetes object. Give YAML or JSON manifests.`);
    found.push(objects);
  };
  for (const path of paths.kustomize ?? []) {
    take(parseManifests(await kustomize(path, signal), `-k ${path}`), `-k ${path}`);
  }
  for (const path of paths.files) {
    const isFolder = path !== '-' && (await stat(path).catch((error) => cannotRead(path, error))).isDirectory();
    take(isFolder ? await readFolder(path, note) : parseManifests(await read(path), path), `-f ${path}`);
  }
  return withNames(found.flat());
}

async function readFolder(folder: string, note: (text: string) => void): Promise<KubeObject[]> {
  const entries = await readdir(folder, {withFileTypes: true}).catch((error: unknown) => cannotRead(folder, error));
  // Editors and macOS leave hidden files beside the real ones.
  const names = entries
    .flatMap((entry) => (entry.isDirectory() || entry.name.startsWith('.') ? [] : entry.name))
    .sort();
  const documentsOf = async (name: string): Promise<Json[]> =>
    parseDocuments(await read(join(folder, name)), join(folder, name));
  const index = names.find((name) => KUSTOMIZATION.test(name));
  const kustomization = index === undefined ? undefined : (await documentsOf(index)).find(isKustomization);
  if (kustomization && changesObjects(kustomization)) {
    note(`-f reads the files in ${folder} as they are. To apply its ${index}, use -k ${folder}.`);
  }
  const objects: KubeObject[][] = [];
  for (const name of names.filter((each) => MANIFEST.test(each))) {
    const role = kustomization && roleIn(kustomization, name);
    if (role === 'ingredient' || (kustomization && name === index)) continue;
    const documents = await documentsOf(name);
    if (documents.some(isOwnConfig) || (role === 'unlisted' && !documents.some(claimsToBeObject))) continue;
    objects.push(objectsOf(documents, join(folder, name)));
  }
  return objects.flat();
}

async function read(file: string): Promise<string> {
  const [source, name] = file === '-' ? [process.stdin, 'stdin'] : [createReadStream(file), file];
  return decodeYaml(await readYamlFile(source, name).catch((error: unknown) => cannotRead(file, error)));
}

function cannotRead(path: string, error: unknown): never {
  if (error instanceof UserError) throw error;
  const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
  throw new UserError(
    `Cannot read ${path}: ${missing ? 'there is no such file' : messageOf(error)}. Check the path after -f.`,
  );
}

export function parseManifests(text: string, file: string): KubeObject[] {
  const name = file === '-' ? 'stdin' : file;
  return objectsOf(parseDocuments(text, name), name);
}

function objectsOf(documents: Json[], name: string): KubeObject[] {
  return documents.flatMap((document, index) => {
    try {
      return objectsIn(document);
    } catch (problem) {
      throw new UserError(`${name}, document ${index + 1}: ${messageOf(problem)}.`);
    }
  });
}

function objectsIn(value: unknown): KubeObject[] {
  if (value === null || value === undefined) return [];
  if (Array.isArray(value)) return value.flatMap(objectsIn);
  if (isKustomization(value) && ('resources' in value || 'apiVersion' in value)) {
    throw new Error('it is a kustomization, not a manifest. Give its folder to -k');
  }
  if (!isMap(value) || typeof value.apiVersion !== 'string' || typeof value.kind !== 'string') {
    throw new Error('it is not a Kubernetes object. Give it an apiVersion and a kind');
  }
  const {apiVersion, kind, metadata, items} = value;
  if (kind.endsWith('List') && (Array.isArray(items) || items === null)) {
    // The API server leaves the type out of a list's items.
    const type = kind === 'List' ? {} : {apiVersion, kind: kind.slice(0, -'List'.length)};
    return (items ?? []).flatMap((item) => objectsIn(isMap(item) ? {...type, ...item} : item));
  }
  const {name, generateName, namespace, labels, annotations, ownerReferences} = mapOf(metadata);
  for (const [key, given] of Object.entries({name, generateName, namespace})) {
    if (typeof (given ?? '') !== 'string') throw new Error(`the ${kind}'s ${key} is not text. Put it in quotes`);
  }
  for (const [key, given] of Object.entries({labels, annotations})) {
    if (!isMap(given ?? {})) throw new Error(`the ${kind}'s ${key} are not a map. Write them as KEY: VALUE`);
  }
  const owners = ownerReferences ?? [];
  if (!Array.isArray(owners) || !owners.every(isMap)) {
    throw new Error(`the ${kind}'s ownerReferences are not a list of maps. Mend them, or remove them`);
  }
  if (!name && !generateName) throw new Error(`the ${kind} has no name. Give it a metadata.name`);
  return [value as unknown as KubeObject];
}

/** Trials update and recreate their copies by name, so `generateName: web-` becomes `web-sample`, in every run. */
function withNames(objects: KubeObject[]): KubeObject[] {
  const taken = new Set(objects.map(({kind, metadata}) => `${kind} ${metadata.name}`));
  return objects.map((object) => {
    if (object.metadata.name) return object;
    const {generateName, ...metadata} = object.metadata;
    let name = `${generateName}sample`;
    for (let number = 2; taken.has(`${object.kind} ${name}`); number++) name = `${generateName}sample${number}`;
    taken.add(`${object.kind} ${name}`);
    return {...object, metadata: {...metadata, name}};
  });
}
