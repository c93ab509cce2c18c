import type {Edit} from '../model/diff.js';
import {isMap, type Json, type KubeObject} from '../model/object.js';
import {formatPath, valueAt, type Path} from '../model/path.js';
import {withoutTime} from './timestamps.js';

/** A change with no meaning: only timestamps changed, or only the order of items. */
export type Cosmetic = 'timestamps' | 'order';

export function cosmeticOf(before: KubeObject, after: KubeObject, edits: Edit[]): Cosmetic | undefined {
  const untimed = edits.filter(({segments, before: was, after: now}) => {
    return withoutTime(was, segments.at(-1)) !== withoutTime(now, segments.at(-1));
  });
  if (untimed.length === 0) return edits.length > 0 ? 'timestamps' : undefined;
  const checked = new Set<string>();
  for (const {segments} of untimed) {
    const list = outermostList(segments);
    const name = formatPath(list);
    if (checked.has(name)) continue;
    checked.add(name);
    if (unordered(valueAt(before, list)) !== unordered(valueAt(after, list))) return undefined;
  }
  return 'order';
}

/** The path up to its first list index. */
export function outermostList(path: Path): Path {
  const index = path.findIndex((segment) => typeof segment === 'number');
  return index === -1 ? path : path.slice(0, index);
}

/** Text that is the same for values that differ only in order, that of the words in a string included. */
function unordered(value: Json | undefined, key?: string): string {
  if (Array.isArray(value)) return `[${sorted(value.map((item) => unordered(item)))}]`;
  if (isMap(value)) return `{${sorted(Object.keys(value).map((name) => `${name}:${unordered(value[name], name)}`))}}`;
  const plain = withoutTime(value, key);
  return typeof plain === 'string' ? `"${sorted(plain.split(/[\s,;{}[\]]+/))}"` : JSON.stringify([plain]);
}

function sorted(items: string[]): string {
  return items.sort().join();
}
