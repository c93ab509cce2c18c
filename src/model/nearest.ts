import {distance} from 'fastest-levenshtein';

/** The name that `typed` was probably meant to be. */
export function nearest(typed: string, names: readonly string[]): string | undefined {
  const plain = (name: string): string => name.toLowerCase().replace(/[-_]/g, '');
  const away = (name: string): number => distance(plain(typed), plain(name));
  const [best] = names.toSorted((a, b) => away(a) - away(b));
  return best !== undefined && away(best) <= Math.max(2, typed.length / 3) ? best : undefined;
}
