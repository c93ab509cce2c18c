import {isMap, type Json} from '../../model/object.js';
import {formatPath, valueAt, type Path} from '../../model/path.js';
import {shapeAt, type Shape} from '../schemas.js';
import {identityOf, orderOf, type OrderCounts} from './lists.js';
import {pairUp} from './pair.js';

export interface Mismatch {
  segments: Path;
  /** The path with list items by name, or as `[*]`, so that it holds from one trial to the next. */
  pattern: string;
  expected?: Json;
  actual?: Json;
}

/** Lists of strings whose items can be matched only by position. */
const COMMAND_LINES = new Set<unknown>(['args', 'command']);

type Excused = (mismatch: Mismatch) => boolean;

interface Context {
  excused: Excused;
  /** Of the whole object. */
  shape?: Shape;
}

/**
 * Every difference between two values. Those that are `excused` are still listed, but don't affect how list items are
 * paired.
 */
export function mismatches(
  expected: Json | undefined,
  actual: Json | undefined,
  excused: Excused,
  shape?: Shape,
): Mismatch[] {
  return walk({segments: [], pattern: '', expected, actual}, {excused, shape});
}

function walk(here: Mismatch, context: Context): Mismatch[] {
  const {segments, pattern, expected, actual} = here;
  if (expected === actual) return [];
  const inList = typeof segments.at(-1) === 'number';
  if (inList && (expected === undefined || actual === undefined)) return [here];
  const [wanted, got] = [expected ?? emptyLike(actual), actual ?? emptyLike(expected)];
  if (Array.isArray(wanted) && Array.isArray(got)) return walkLists(here, wanted, got, context);
  if (!isMap(wanted) || !isMap(got)) return [here];
  return Object.keys({...wanted, ...got}).flatMap((key) => {
    const step = formatPath(pattern === '' ? [key] : ['_', key]).slice(pattern === '' ? 0 : 1);
    return walk(
      {
        segments: [...segments, key],
        pattern: pattern + step,
        expected: valueAt(wanted, [key]),
        actual: valueAt(got, [key]),
      },
      context,
    );
  });
}

function emptyLike(value: Json | undefined): Json | undefined {
  if (Array.isArray(value)) return [];
  return isMap(value) ? {} : undefined;
}

function walkLists({segments, pattern}: Mismatch, wanted: Json[], got: Json[], context: Context): Mismatch[] {
  const shape = shapeAt(context.shape, segments);
  const orderCounts = orderOf(segments, shape);
  const compare = (from: number | undefined, to: number | undefined, label: string): Mismatch[] => {
    const [expected, actual] = [wanted[from ?? -1], got[to ?? -1]];
    return walk({segments: [...segments, to ?? from ?? 0], pattern: `${pattern}[${label}]`, expected, actual}, context);
  };
  const identify = (item: Json): string => identityOf(item, segments, shape);
  const [wantedKeys, gotKeys] = [wanted.map(identify), got.map(identify)];
  const labelOf = (from: number, to: number): string => (wantedKeys[from] === gotKeys[to] ? (gotKeys[to] ?? '*') : '*');
  const {pairs, missing, extra} = pairUp([...wanted.keys()], [...got.keys()], (from, to) => {
    const label = labelOf(from, to);
    const count = compare(from, to, label).filter((mismatch) => !context.excused(mismatch)).length;
    // Items with the same key are paired, however much they differ.
    return label === '*' ? count : count / (count + 1);
  });
  const found = [
    ...pairs.flatMap(([from, to]) => compare(from, to, labelOf(from, to))),
    ...missing.flatMap((from) => compare(from, undefined, '+')),
    ...extra.flatMap((to) => compare(undefined, to, '+')),
  ];
  if (!orderCounts) return found;
  const reordered = isReordered(pairs, got, orderCounts);
  if (COMMAND_LINES.has(segments.at(-1))) {
    const places = found.length > 0 || reordered ? [...(wanted.length > got.length ? wanted : got).keys()] : [];
    return places.flatMap((index) => compare(index, index, `${index}`));
  }
  // A replaced item can be paired out of order, and is already reported as a difference.
  if (!reordered || found.some((mismatch) => !context.excused(mismatch))) return found;
  const outline = (items: Json[]): Json[] => {
    const names = items.map((item) => valueAt(item, ['name']) ?? item);
    return new Set(names).size === items.length ? names : items;
  };
  return [...found, {segments, pattern: `${pattern}[order]`, expected: outline(wanted), actual: outline(got)}];
}

/** Whether two items have changed places whose order counts. */
function isReordered(pairs: Array<[number, number]>, got: Json[], orderCounts: OrderCounts): boolean {
  return pairs.some(([from, to]) =>
    pairs.some(([otherFrom, otherTo]) => from < otherFrom && to > otherTo && orderCounts(got[to], got[otherTo])),
  );
}
