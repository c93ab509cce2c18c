import {readdir} from 'node:fs/promises';
import {join} from 'node:path';
import {YamlLimitError} from '../../../files/bounded-yaml.js';
import {isMap, type Json, type KubeObject} from '../../../model/object.js';
import {UserError} from '../../../model/user-error.js';
import {parseDocuments, readDocuments} from './documents.js';
import {changesObjects, isKustomization, KUSTOMIZATION, roleIn} from './kustomization.js';
import {cannotRead, readManifestText} from './manifest-text.js';
import {objectsOf} from './objects.js';
import {located} from './origin.js';

const MANIFEST = /\.(ya?ml|json)$/i;
/** Kubebuilder ships patches that its kustomization names only in comments. */
const PATCH = /(?:^|[-_.])patch(?:es)?[-_.]/i;
const PLACEHOLDER = /\{\{|\$[{(A-Z]|<[\w -]+>/;

/** A file in a folder that gave no objects. */
export interface SkippedFile {
  /** Names the file, and the line where there is one. */
  reason: string;
  /** The file's content, if it may have been meant as a manifest. */
  text?: string;
}

interface Contents {
  objects: KubeObject[];
  skipped: SkippedFile[];
}

/** Reads the files directly in a folder. An invalid one is skipped, unless the folder's kustomization lists it. */
export async function readFolder(
  folder: string,
  note: (text: string) => void,
  signal?: AbortSignal,
): Promise<Contents> {
  const entries = await readdir(folder, {withFileTypes: true}).catch((error: unknown) => cannotRead(folder, error));
  // Editors and macOS leave hidden files beside the real ones.
  const names = entries
    .flatMap((entry) => (entry.isDirectory() || entry.name.startsWith('.') ? [] : entry.name))
    .sort();
  const kustomizationFile = names.find((name) => KUSTOMIZATION.test(name));
  const kustomization =
    kustomizationFile && (await documentsIn(join(folder, kustomizationFile), signal)).find(isKustomization);
  if (kustomization && changesObjects(kustomization)) {
    note(`-f reads the files in ${folder} as they are. To apply its ${kustomizationFile}, use -k ${folder}.`);
  }
  const files: Array<Contents & {name: string}> = [];
  for (const name of names.filter((each) => MANIFEST.test(each) && !(kustomization && each === kustomizationFile))) {
    const [file, role] = [join(folder, name), kustomization ? roleIn(kustomization, name) : undefined];
    if (role === 'input' || (role === 'unlisted' && PATCH.test(name))) {
      files.push({
        name,
        objects: [],
        skipped: [{reason: `${file} is a patch or another input of ${kustomizationFile}.`}],
      });
    } else {
      files.push({name, ...(await readFile(file, folder, role === 'resource', signal))});
    }
  }
  const whole = new Set(files.flatMap(({name, objects}) => (PATCH.test(name) ? [] : objects.map(identity))));
  const kept = files.map(({name, objects, skipped}): Contents => {
    const patch = PATCH.test(name) && objects.find((object) => whole.has(identity(object)));
    return patch
      ? {objects: [], skipped: [{reason: located(patch, `it is a patch of ${identity(patch)}.`)}]}
      : {objects, skipped};
  });
  return {objects: kept.flatMap(({objects}) => objects), skipped: kept.flatMap(({skipped}) => skipped)};
}

async function documentsIn(file: string, signal?: AbortSignal): Promise<Json[]> {
  return parseDocuments(await readManifestText(file, signal), file, signal);
}

async function readFile(file: string, folder: string, isListed: boolean, signal?: AbortSignal): Promise<Contents> {
  const text = await readManifestText(file, signal);
  try {
    const documents = await readDocuments(text, file, signal);
    if (documents.some(({value}) => isOwnConfig(value))) return {objects: [], skipped: []};
    const objects = objectsOf(documents, (line) => ({via: 'folder', given: folder, file, line}));
    const unfilled = objects.find(({metadata}) => PLACEHOLDER.test(metadata.name ?? ''));
    if (unfilled) throw new UserError(located(unfilled, `the ${unfilled.kind}'s name is a placeholder. Fill it in.`));
    return {objects, skipped: []};
  } catch (error) {
    if (isListed || error instanceof YamlLimitError || !(error instanceof UserError)) throw error;
    return {objects: [], skipped: [{reason: error.message, text}]};
  }
}

function identity({kind, metadata}: KubeObject): string {
  return `${kind} ${metadata.name}`;
}

/** A reconcile.yaml, under whatever name. */
function isOwnConfig(document: Json): boolean {
  if (!isMap(document) || 'apiVersion' in document || 'kind' in document) return false;
  const keys = ['files', 'kustomize', 'helm', 'target', 'targets', 'intent'];
  return 'version' in document && keys.some((key) => key in document);
}
