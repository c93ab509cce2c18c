import {isMap, type Json} from './object.js';

/** Map keys and list indexes, from the top of an object. */
export type Path = ReadonlyArray<string | number>;

const PLAIN_KEY = /^[\w-]+$/;
const SEGMENT = /(?:^|\.)([^.[\]"'=\s]+)|\[(\d{1,9})\]|\[("(?:[^"\\]|\\.)*")\]|\['([^']*)'\]|\[(\*)\]/y;

/** `spec.ports[0].port`, or `metadata.labels["a.b/c"]`. */
export function formatPath(path: Path): string {
  let text = '';
  for (const segment of path) {
    if (typeof segment === 'number') text += `[${segment}]`;
    else if (PLAIN_KEY.test(segment)) text += text === '' ? segment : `.${segment}`;
    else text += `[${JSON.stringify(segment)}]`;
  }
  return text;
}

/** Reads as much of `text` as is a path. `[*]` gives the segment `*`. */
export function readPath(text: string): {path: Path; rest: string} {
  const path: Array<string | number> = [];
  let end = 0;
  SEGMENT.lastIndex = 0;
  for (let match = SEGMENT.exec(text); match; match = SEGMENT.exec(text)) {
    const [, plain, index, quoted, singleQuoted, any] = match;
    const segment = index === undefined ? (plain ?? singleQuoted ?? any ?? unquote(quoted ?? '')) : Number(index);
    if (segment === undefined) break;
    path.push(segment);
    end = SEGMENT.lastIndex;
  }
  return {path, rest: text.slice(end)};
}

function unquote(quoted: string): string | undefined {
  try {
    return JSON.parse(quoted) as string;
  } catch {
    return undefined;
  }
}

export function parsePath(text: string): Path | undefined {
  const {path, rest} = readPath(text);
  return rest === '' && path.length > 0 ? path : undefined;
}

/** Whether `path` is `prefix` or lies under it. A `*` in the prefix stands for any one segment. */
export function isUnder(path: Path, prefix: Path): boolean {
  return prefix.length <= path.length && prefix.every((segment, index) => segment === '*' || segment === path[index]);
}

export function valueAt(root: unknown, path: Path): Json | undefined {
  let value = root as Json | undefined;
  for (const segment of path) {
    if (typeof segment === 'number') value = Array.isArray(value) ? value[segment] : undefined;
    else value = isMap(value) && Object.hasOwn(value, segment) ? value[segment] : undefined;
  }
  return value;
}

/** A copy of `root` with the value at `path` set, or removed if it is undefined. */
export function withValue<Root>(root: Root, path: Path, value: Json | undefined): Root {
  const [head, ...rest] = path;
  if (head === undefined) return value as Root;
  const old = valueAt(root, [head]);
  if (old === undefined && value === undefined) return root;
  const inner = withValue(old, rest, value);
  if (typeof head === 'number') {
    const list = Array.isArray(root) ? [...(root as Json[])] : [];
    if (inner === undefined) list.splice(head, 1);
    else list[head] = inner;
    return list as Root;
  }
  const map = {...(isMap(root) ? root : {}), [head]: inner};
  if (inner === undefined) delete map[head];
  return map as Root;
}
