import type {Style} from './style.js';
import {wrap} from '../model/lines.js';

/** At most `most` items, then a count of the rest. */
export function firstOf(items: string[], most: number): string[] {
  return items.length <= most
    ? items
    : [...items.slice(0, most), `and ${items.length - most} more; -o json lists them`];
}

export function drawList(title: string, items: string[], style: Style): string[] {
  if (items.length === 0) return [];
  return [style.paint('bold', `${title}:`), ...items.flatMap((item) => wrap(item, style.width, '  - '))];
}
