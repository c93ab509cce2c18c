import type {Json} from '../model/object.js';

export const TIME = '<time>';

/** RFC 3339, and what Go and Python print by default. */
export const TIMESTAMP =
  /\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d(?: [A-Z]{3,5})?)?(?: m=[+-][\d.]+)?/g;
const TIME_KEY = /(?:[Tt]ime|[Dd]ate|At|[-_]at|stamp|[Ss]een|[Hh]eartbeat|[Ee]poch|[Uu]nix)|(?:^|\/)last/;
const EPOCH = /^[12]\d{9}(?:\d{3}){0,3}(?:\.\d+)?$/;

/**
 * `value` with its timestamps replaced, except those found in `given`. A bare number counts only under a key that
 * suggests a time.
 */
export function withoutTime(value: Json | undefined, key: string | number | undefined, given = ''): Json | undefined {
  if (typeof value !== 'string' && typeof value !== 'number') return value;
  if (EPOCH.test(String(value)) && TIME_KEY.test(String(key))) return given.includes(String(value)) ? value : TIME;
  return typeof value === 'string' ? value.replace(TIMESTAMP, (time) => (given.includes(time) ? time : TIME)) : value;
}
