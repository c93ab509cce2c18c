import {stat} from 'node:fs/promises';
import type {KubeObject} from '../../../model/object.js';
import {UserError} from '../../../model/user-error.js';
import {isCrd} from '../../../kube/crd.js';
import {isCustom, servedBy} from './definitions.js';
import {readDocuments} from './documents.js';
import {readFolder, type SkippedFile} from './folder.js';
import {renderChart, type Release} from './helm.js';
import {kustomize} from './kustomize.js';
import {cannotRead, readManifestText} from './manifest-text.js';
import {objectsOf} from './objects.js';

export interface ManifestPaths {
  /** Files, folders (without subfolders, as with kubectl) and `-` for stdin. */
  files: string[];
  /** Folders for kubectl to build. Their objects come before those of the files. */
  kustomize?: string[];
  /** Charts for helm to render. Their objects come first. */
  helm?: string[];
  /** Values files, for every chart. */
  values?: string[];
}

export interface Reading extends Omit<Release, 'values'> {
  note?: (text: string) => void;
  /** Called with a sentence for each file in a folder that was skipped. */
  passedOver?: (text: string) => void;
}

export async function readManifests(paths: ManifestPaths, reading: Reading = {}): Promise<KubeObject[]> {
  const {note = () => {}, passedOver = note, signal} = reading;
  const found: KubeObject[][] = [];
  const skipped: SkippedFile[] = [];
  const take = (objects: KubeObject[], source: string, own: SkippedFile[] = []): void => {
    if (objects.length === 0) {
      const reasons = own.map(({reason}) => `\n${reason}`).join('');
      throw new UserError(`${source} holds no Kubernetes object. Give YAML or JSON manifests.${reasons}`);
    }
    found.push(objects);
    skipped.push(...own);
  };
  for (const chart of paths.helm ?? []) {
    take(await renderChart(chart, {...reading, values: paths.values}), `--helm ${chart}`);
  }
  for (const path of paths.kustomize ?? []) take(await kustomize(path, signal), `-k ${path}`);
  for (const path of paths.files) {
    const isFolder = path !== '-' && (await stat(path).catch((error) => cannotRead(path, error))).isDirectory();
    const folder = isFolder ? await readFolder(path, note, signal) : undefined;
    const objects = folder?.objects ?? (await parseManifests(await readManifestText(path, signal), path, signal));
    take(objects, `-f ${path}`, folder?.skipped);
  }
  const broken = brokenOnlySample(found.flat(), skipped);
  if (broken) throw new UserError(broken.reason);
  for (const {reason} of skipped) passedOver(`Skipped a file: ${reason}`);
  return withNames(found.flat());
}

export async function parseManifests(text: string, given: string, signal?: AbortSignal): Promise<KubeObject[]> {
  const file = given === '-' ? 'stdin' : given;
  return objectsOf(await readDocuments(text, file, signal), (line) => ({via: 'file', given, file, line}));
}

/**
 * A skipped file that seems to hold the only sample. Without it the run would stress some other object, and might pass.
 */
function brokenOnlySample(objects: KubeObject[], skipped: SkippedFile[]): SkippedFile | undefined {
  if (skipped.length === 0) return undefined;
  const defined = objects.filter(isCrd).flatMap(servedBy);
  const isSample = (apiVersion: string): boolean =>
    defined.length > 0 ? defined.some(({group}) => apiVersion.startsWith(`${group}/`)) : isCustom({apiVersion});
  if (objects.some(({apiVersion}) => isSample(apiVersion))) return undefined;
  return skipped.find(({text = ''}) =>
    [...text.matchAll(/\bapiVersion"?:\s*["']?([\w./-]+)/g)].some(([, apiVersion = '']) => isSample(apiVersion)),
  );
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
