import {isMap as isMapNode, isScalar, isSeq, type Range, type Scalar, type YAMLMap} from 'yaml';
import {BoundedYaml} from '../../../files/bounded-yaml.js';
import {isMap, type Json, type JsonMap} from '../../../model/object.js';
import {UserError} from '../../../model/user-error.js';
import {separateJson} from './json-stream.js';
import {readMinifiedJson} from './minified-json.js';
import {plainScalar} from './scalar.js';

const TAG = 'tag:yaml.org,2002:';
const LINES = new WeakMap<JsonMap, number>();

interface Source {
  name: string;
  lineOf(node: {range?: Range | null}): number;
}

/** The documents of a YAML or JSON file, as kubectl reads them. No message quotes a value, which may be a Secret's. */
export async function parseDocuments(text: string, name: string, signal?: AbortSignal): Promise<Json[]> {
  return (await readDocuments(text, name, signal)).map(({value}) => value);
}

export interface PlacedDocument {
  value: Json;
  /** The line of its first key. */
  line: number;
}

export async function readDocuments(text: string, name: string, signal?: AbortSignal): Promise<PlacedDocument[]> {
  // YAML lets every document start with U+FEFF, as those of joined files do, but the parser takes it for part of a key.
  const unmarked = text.replace(/^\uFEFF/gm, '');
  const minified = readMinifiedJson(unmarked);
  if (minified) return minified;
  const plain = separateJson(unmarked);
  const yaml = new BoundedYaml(plain, name, {schema: 'failsafe', merge: false});
  const source: Source = {name, lineOf: (node) => yaml.lineAt(node.range?.[0] ?? 0)};
  const documents: PlacedDocument[] = [];
  for await (const document of yaml.eachValidDocument(signal)) {
    documents.push({value: readNode(document.contents, source), line: source.lineOf(document.contents ?? document)});
  }
  return documents;
}

/** The first line of a map that came from readDocuments. */
export function lineOf(value: Json): number | undefined {
  return isMap(value) ? LINES.get(value) : undefined;
}

function readNode(node: unknown, source: Source): Json {
  if (isScalar(node)) return readScalar(node);
  if (isSeq(node)) return node.items.map((item) => readNode(item, source));
  return isMapNode(node) ? readMap(node, source) : null;
}

/** The later of two keys wins, even where it comes from a merge. */
function readMap(node: YAMLMap, source: Source): JsonMap {
  const refuse = (why: string): never => {
    throw new UserError(`${source.name}:${source.lineOf(node)}: ${why}.`);
  };
  const entries = node.items.flatMap((pair): Array<[string, Json | undefined]> => {
    const [key, value] = [readNode(pair.key, source), readNode(pair.value, source)];
    if (typeof key === 'object') {
      return refuse('a key is not text. If this is a template with {{ }} in it, render it first');
    }
    if (key !== '<<' || !isScalar(pair.key) || pair.key.type !== 'PLAIN') return [[String(key), value]];
    return (Array.isArray(value) ? value.toReversed() : [value]).flatMap((merged) =>
      isMap(merged) ? Object.entries(merged) : refuse('a << is not given a map. Give it one'),
    );
  });
  const map = Object.fromEntries(entries);
  LINES.set(map, source.lineOf(node));
  return map;
}

function readScalar({value, tag, type}: Scalar): Json {
  const text = typeof value === 'string' ? value : '';
  const isTyped = tag ? ['int', 'float', 'bool', 'null'].some((name) => tag === TAG + name) : type === 'PLAIN';
  return isTyped ? plainScalar(text) : tag === `${TAG}binary` ? Buffer.from(text, 'base64').toString() : text;
}
