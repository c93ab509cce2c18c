import {isMap, type Json} from '../../history/object.js';
import {formatPath, valueAt, type Path} from '../../history/path.js';
import {pairUp} from './pair.js';

export interface Mismatch {
  segments: Path;
  /** The path with list items by name, or as `[*]`, so that it holds from one trial to the next. */
  pattern: string;
  expected?: Json;
  actual?: Json;
}

/** Lists whose order is their meaning. Elsewhere a different order is not a different state. */
const ORDERED = new Set<unknown>(['args', 'command', 'initContainers']);
const ITEM_KEYS = ['name', 'type', 'key'];

type Excused = (mismatch: Mismatch) => boolean;

/** Every difference between two values. Those that are `excused` are still listed, but don't sway how items pair up. */
export function mismatches(expected: Json | undefined, actual: Json | undefined, excused: Excused): Mismatch[] {
  return walk({segments: [], pattern: '', expected, actual}, excused);
}

function walk(here: Mismatch, excused: Excused): Mismatch[] {
  const {segments, pattern, expected, actual} = here;
  if (expected === actual) return [];
  const inList = typeof segments.at(-1) === 'number';
  if (inList && (expected === undefined || actual === undefined)) return [here];
  const [wanted, got] = [expected ?? emptyLike(actual), actual ?? emptyLike(expected)];
  if (Array.isArray(wanted) && Array.isArray(got)) return walkLists(here, wanted, got, excused);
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
      excused,
    );
  });
}

function emptyLike(value: Json | undefined): Json | undefined {
  if (Array.isArray(value)) return [];
  return isMap(value) ? {} : undefined;
}

function walkLists({segments, pattern}: Mismatch, wanted: Json[], got: Json[], excused: Excused): Mismatch[] {
  const compare = (from: number | undefined, to: number | undefined, label: string): Mismatch[] => {
    const [expected, actual] = [wanted[from ?? -1], got[to ?? -1]];
    return walk({segments: [...segments, to ?? from ?? 0], pattern: `${pattern}[${label}]`, expected, actual}, excused);
  };
  if (ORDERED.has(segments.at(-1))) {
    return [...(wanted.length > got.length ? wanted : got).keys()].flatMap((index) =>
      compare(index, index, `${index}`),
    );
  }
  const labelOf = (from: number, to: number): string => {
    const label = identityOf(wanted[from]);
    return label === identityOf(got[to]) ? label : '*';
  };
  const {pairs, missing, extra} = pairUp([...wanted.keys()], [...got.keys()], (from, to) => {
    const label = labelOf(from, to);
    const count = compare(from, to, label).filter((mismatch) => !excused(mismatch)).length;
    // Namesakes belong together, however much they differ.
    return label === '*' ? count : count / (count + 1);
  });
  return [
    ...pairs.flatMap(([from, to]) => compare(from, to, labelOf(from, to))),
    ...missing.flatMap((from) => compare(from, undefined, '+')),
    ...extra.flatMap((to) => compare(undefined, to, '+')),
  ];
}

function identityOf(item: Json | undefined): string {
  if (!isMap(item)) return '*';
  const key = ITEM_KEYS.find((name) => typeof item[name] === 'string');
  return key === undefined ? '*' : `${key}=${item[key] as string}`;
}
