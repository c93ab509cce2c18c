import {mkdtemp, realpath, rm, writeFile} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import {isAbsolute, join, relative, resolve} from 'node:path';
import type {Json, JsonMap} from '../../../model/object.js';
import {mapOf} from '../../../kube/body-facts.js';
import {parseDocuments} from './documents.js';
import {readManifestText} from './manifest-text.js';
import type {Origin} from './origin.js';

type Source = Pick<Origin, 'file' | 'line'>;

/** Only the kind and metadata of a document, since a whole CRD can take seconds to parse. */
interface Heading {
  line: number;
  kind?: Json;
  metadata: JsonMap;
}

/**
 * Where each object of a kustomization was written, for those that come from a local file. Kustomize reports that
 * only if the kustomization asks for it, so `build` is run on a temporary kustomization that wraps the user's.
 */
export async function sourcesOf(
  folder: string,
  build: (folder: string) => Promise<string>,
  signal?: AbortSignal,
): Promise<(object: Json) => Source | undefined> {
  const wrapper = await realpath(await mkdtemp(join(tmpdir(), 'reconcile-kustomize-')));
  const sources = new Map<string, Source>();
  const files = new Map<string, Heading[]>();
  try {
    const resources = [relative(wrapper, await realpath(folder))];
    await writeFile(
      join(wrapper, 'kustomization.yaml'),
      JSON.stringify({resources, buildMetadata: ['originAnnotations']}),
    );
    for (const built of await headingsOf(await build(wrapper), signal)) {
      const note = mapOf(built.metadata.annotations)['config.kubernetes.io/origin'];
      const {path, configuredIn, repo} = mapOf(
        typeof note === 'string' ? (await parseDocuments(note, folder))[0] : undefined,
      );
      const written = path ?? configuredIn;
      if (typeof written !== 'string' || repo) continue;
      const file = resolve(wrapper, written);
      const headings = files.get(file) ?? (await headingsOf(await readManifestText(file, signal), signal));
      files.set(file, headings);
      const line = lineIn(headings, built);
      sources.set(keyOf(built), {file: isAbsolute(folder) ? file : relative('.', file), line});
    }
  } finally {
    await rm(wrapper, {recursive: true, force: true});
  }
  return (object) => sources.get(keyOf({kind: mapOf(object).kind, metadata: mapOf(mapOf(object).metadata)}));
}

function keyOf({kind, metadata}: Omit<Heading, 'line'>): string {
  return JSON.stringify([kind, metadata.namespace, metadata.name]);
}

/** Building may have added a prefix and a suffix to the name. */
function lineIn(headings: Heading[], built: Heading): number | undefined {
  const nameOf = ({metadata: {name}}: Heading): string => (typeof name === 'string' ? name : '');
  const sameKind = headings.filter(({kind}) => kind === built.kind);
  const named = sameKind.filter((each) => sameKind.length === 1 || nameOf(built).includes(nameOf(each)));
  return named.toSorted((a, b) => nameOf(b).length - nameOf(a).length)[0]?.line;
}

async function headingsOf(text: string, signal?: AbortSignal): Promise<Heading[]> {
  const documents: Array<{line: number; kept: string[]}> = [];
  let [isOpen, isKept] = [false, false];
  for (const [index, line] of text.split(/\r?\n/).entries()) {
    if (line.startsWith('---')) isOpen = isKept = false;
    else if (/^[^\s#]/.test(line)) {
      if (!isOpen) documents.push({line: index + 1, kept: []});
      [isOpen, isKept] = [true, /^(?:kind|metadata):/.test(line)];
    }
    if (isKept) documents.at(-1)?.kept.push(line);
  }
  const headings: Heading[] = [];
  for (const {line, kept} of documents) {
    const {kind, metadata} = mapOf((await parseDocuments(kept.join('\n'), 'a kustomization', signal))[0]);
    headings.push({line, kind, metadata: mapOf(metadata)});
  }
  return headings;
}
