import type {Json, JsonMap} from '../../../model/object.js';
import {freePort} from './embedded.js';
import {otherValues} from './other-values.js';

export const EXTRA_KEY = 'extra';

/** A copy of a list item, with a new name, ports and mount path, since those must be unique. */
export function anotherItem(item: JsonMap): JsonMap {
  const entries = Object.entries(item).map(([key, value]): [string, Json | undefined] => {
    if (/port$/i.test(key) && typeof value === 'number') return [key, freePort(value, [])];
    if (key === 'mountPath') return [key, `/${EXTRA_KEY}`];
    if (typeof value !== 'string' || !/^(?:name|key)$/.test(key)) return [key, value];
    // A port's name has at most 15 characters.
    return [
      key,
      Object.keys(item).some((other) => /port$/i.test(other)) ? EXTRA_KEY : otherValues({}, 'name', value)[0],
    ];
  });
  return Object.fromEntries(entries);
}

/** The list with its last or first item lost, and with `another` gained at either end. */
export function otherLists(items: Json[], another: Json | undefined): Json[][] {
  const shorter = items.length > 1 ? [items.slice(0, -1), items.slice(1)] : [[]];
  return another === undefined ? shorter : [[...items, another], ...shorter, [another, ...items]];
}
