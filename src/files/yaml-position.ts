import {isMap, isNode, isScalar, isSeq, type Document} from 'yaml';
import type {Path} from '../model/path.js';
import {UserError} from '../model/user-error.js';
import type {BoundedYaml} from './bounded-yaml.js';
import type {Problem} from './schema-problems.js';

const MOST_PROBLEMS = 10;

/** An error with a `FILE:LINE: ` line for each of the first problems. */
export function errorAt(yaml: BoundedYaml, document: Document.Parsed, file: string, problems: Problem[]): UserError {
  const placed = problems.map(({path, message}) => ({offset: offsetOf(document, path), message}));
  const lines = placed
    .toSorted((a, b) => a.offset - b.offset)
    .slice(0, MOST_PROBLEMS)
    .map(({offset, message}) => `${file}:${yaml.lineAt(offset)}: ${message.replace(/(?<![.?])$/, '.')}`);
  return new UserError(lines.join('\n'));
}

/** Where the key or item at `path` is written or, failing that, the nearest thing above it. */
function offsetOf(document: Document.Parsed, path: Path): number {
  let [node, offset]: [unknown, number] = [document.contents, document.range[0]];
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
  if (!isMap(node)) return undefined;
  const pairOf = (name: Path[0]): {key: unknown; value: unknown} | undefined =>
    node.items.find(({key}) => isScalar(key) && key.source === name);
  const merged = pairOf('<<')?.value;
  const sources = isSeq(merged) ? merged.items : [merged];
  return pairOf(segment) ?? sources.map((source) => childOf(source, segment)).find(Boolean);
}
