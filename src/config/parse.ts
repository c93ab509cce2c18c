import {isMap as isMapNode, isNode, isScalar, isSeq, type Document} from 'yaml';
import {BoundedYaml} from '../bounded-yaml.js';
import {isMap} from '../history/object.js';
import type {Path} from '../history/path.js';
import {UserError} from '../user-error.js';
import {decodeYaml} from '../yaml-file.js';
import {contradictionsIn} from './contradictions.js';
import {problemsOf, type Problem} from './problems.js';
import {configSchema, VERSION, type Config} from './schema.js';

const MOST_PROBLEMS = 10;

/** Throws a UserError with a `FILE:LINE: ` line for each mistake. */
export function parseConfig(bytes: Buffer, file: string): Config {
  const yaml = new BoundedYaml(decodeYaml(bytes), file, {uniqueKeys: true});
  const [document, second] = yaml.documents;
  if (!document) throw noKeys(file);
  const at = (offset: number, message: string): string =>
    `${file}:${yaml.lineAt(offset)}: ${message.replace(/(?<![.?])$/, '.')}`;
  const refuse = (problems: Problem[]): UserError => {
    const placed = problems.map(({path, message}) => ({offset: offsetOf(document, path), message}));
    const first = placed.toSorted((a, b) => a.offset - b.offset).slice(0, MOST_PROBLEMS);
    return new UserError(first.map(({offset, message}) => at(offset, message)).join('\n'));
  };

  const [error] = document.errors;
  if (error) throw new UserError(at(error.pos[0], `this is not valid YAML: ${yaml.reasonOf(error)}`));
  if (second) {
    throw new UserError(at(second.range[0], 'a second document starts here. Keep one, and list several under targets'));
  }
  const data = keysOf(yaml.valueOf(document), file);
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

function noKeys(file: string): UserError {
  return new UserError(`${file} holds no keys. Start it with "version: ${VERSION}".`);
}

function keysOf(data: unknown, file: string): Record<string, unknown> {
  if (!isMap(data)) throw noKeys(file);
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
    const found = childOf(node, segment);
    if (!found) break;
    if (isNode(found.key)) offset = found.key.range?.[0] ?? offset;
    node = found.value;
  }
  return offset;
}

function childOf(node: unknown, segment: Path[0]): {key: unknown; value: unknown} | undefined {
  if (isSeq(node)) return {key: node.items[Number(segment)], value: node.items[Number(segment)]};
  if (!isMapNode(node)) return undefined;
  const pairOf = (name: Path[0]): {key: unknown; value: unknown} | undefined =>
    node.items.find(({key}) => isScalar(key) && key.source === name);
  const merged = pairOf('<<')?.value;
  const sources = isSeq(merged) ? merged.items : [merged];
  return pairOf(segment) ?? sources.map((source) => childOf(source, segment)).find(Boolean);
}
