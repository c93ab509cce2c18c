import {isAlias, isMap as isMapNode, isNode, isScalar, isSeq, LineCounter, parseDocument, type Document} from 'yaml';
import {isMap} from '../history/object.js';
import type {Path} from '../history/path.js';
import {messageOf, UserError} from '../user-error.js';
import {contradictionsIn, problemsOf, type Problem} from './problems.js';
import {configSchema, VERSION, type Config} from './schema.js';

const MOST_PROBLEMS = 10;

/** Throws a UserError with a `FILE:LINE: ` line for each mistake. */
export function parseConfig(bytes: Buffer, file: string): Config {
  const lines = new LineCounter();
  // Pretty errors quote the line, which may hold a Secret's value.
  const options = {merge: true, lineCounter: lines, prettyErrors: false, logLevel: 'error'} as const;
  const document = parseDocument(decode(bytes), options);
  const at = (offset: number, message: string): string =>
    `${file}:${lines.linePos(offset).line}: ${message.replace(/(?<![.?])$/, '.')}`;
  const refuse = (problems: Problem[]): UserError => {
    const placed = problems.map(({path, message}) => ({offset: offsetOf(document, path), message}));
    const first = placed.toSorted((a, b) => a.offset - b.offset).slice(0, MOST_PROBLEMS);
    return new UserError(first.map(({offset, message}) => at(offset, message)).join('\n'));
  };

  const [error] = document.errors;
  if (error?.code === 'MULTIPLE_DOCS') {
    throw new UserError(at(error.pos[0], 'a second document starts here. Keep one, and list several under targets'));
  }
  if (error) throw new UserError(at(error.pos[0], `this is not valid YAML: ${error.message.replace(/: ".*/s, '')}`));
  const data = dataOf(document, file);
  const problem = versionProblem(data.version);
  if (problem) throw refuse([{path: ['version'], message: problem}]);
  const parsed = configSchema.safeParse(data);
  if (!parsed.success) throw refuse(parsed.error.issues.flatMap((issue) => problemsOf(issue, data)));
  const config = parsed.data;
  if (typeof config.kubernetesVersion === 'number') {
    // YAML reads 1.30 as 1.3.
    const node = document.get('kubernetesVersion', true);
    if (isScalar(node) && node.source) config.kubernetesVersion = node.source;
    else throw refuse([{path: ['kubernetesVersion'], message: 'put kubernetesVersion in quotes'}]);
  }
  const contradictions = contradictionsIn(config);
  if (contradictions.length > 0) throw refuse(contradictions);
  return config;
}

/** PowerShell's `>` writes UTF-16. TextDecoder drops the byte-order mark. */
function decode(bytes: Buffer): string {
  const mark = bytes.subarray(0, 2).toString('hex');
  const wide = mark === 'fffe' || bytes[1] === 0 ? 'utf-16le' : mark === 'feff' || bytes[0] === 0 ? 'utf-16be' : '';
  return new TextDecoder(wide || 'utf-8').decode(bytes).replace(/\r\n?/g, '\n');
}

function dataOf(document: Document, file: string): Record<string, unknown> {
  let data: unknown;
  try {
    data = document.toJS();
    JSON.stringify(data);
  } catch (error) {
    const why = error instanceof TypeError ? 'an anchor refers to itself' : messageOf(error);
    throw new UserError(`${file} is not valid YAML: ${why}. Put text that starts with * in quotes.`);
  }
  if (!isMap(data)) throw new UserError(`${file} holds no keys. Start it with "version: ${VERSION}".`);
  if ('apiVersion' in data) {
    throw new UserError(`${file} is a Kubernetes manifest, not this tool's configuration. Pass --no-config.`);
  }
  return Object.fromEntries(Object.entries(data).filter(([key]) => !key.startsWith('x-')));
}

function versionProblem(version: unknown): string | undefined {
  if (version === VERSION) return undefined;
  if (version === undefined) return `version is missing. Add "version: ${VERSION}"`;
  return typeof version === 'number' && version > VERSION
    ? `this file is version ${version}, and this kubectl-reconcile reads only version ${VERSION}. Upgrade it`
    : `version must be the number ${VERSION}`;
}

/** Where the key or item at `path` is written or, failing that, the nearest thing above it. */
function offsetOf(document: Document, path: Path): number {
  let [node, offset]: [unknown, number] = [document.contents, 0];
  for (const segment of path) {
    const found = childOf(document, node, segment);
    if (!found) break;
    if (isNode(found.key)) offset = found.key.range?.[0] ?? offset;
    node = found.value;
  }
  return offset;
}

function childOf(document: Document, parent: unknown, segment: Path[0]): {key: unknown; value: unknown} | undefined {
  const node = isAlias(parent) ? parent.resolve(document) : parent;
  if (isSeq(node)) return {key: node.items[Number(segment)], value: node.items[Number(segment)]};
  if (!isMapNode(node)) return undefined;
  const pairOf = (name: Path[0]): {key: unknown; value: unknown} | undefined =>
    node.items.find(({key}) => isScalar(key) && key.source === name);
  const merged = pairOf('<<')?.value;
  const sources = isSeq(merged) ? merged.items : [merged];
  return pairOf(segment) ?? sources.map((source) => childOf(document, source, segment)).find(Boolean);
}
