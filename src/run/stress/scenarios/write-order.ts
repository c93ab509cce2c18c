import type {KnownWrite} from './scenario.js';

/** A fault is likeliest to show a bug where it falls between two writes that belong together. */
const PLACES: Array<KnownWrite['place']> = ['before-recreation', 'before-more', 'last', 'no-change'];

/** By place, with writes to a status after the others. A write like an earlier one goes after all that are new. */
export function mostTellingFirst(writes: KnownWrite[]): KnownWrite[] {
  const isStatus = ({write}: KnownWrite): number => Number(write.subresource === 'status');
  const sorted = writes.toSorted(
    (a, b) => PLACES.indexOf(a.place) - PLACES.indexOf(b.place) || isStatus(a) - isStatus(b),
  );
  const counts = new Map<string, number>();
  const counted = sorted.map((known) => {
    const key = JSON.stringify([{...known.write, nth: undefined}, known.onDeletion]);
    const earlier = counts.get(key) ?? 0;
    counts.set(key, earlier + 1);
    return {known, earlier: known.place === 'before-recreation' ? 0 : earlier};
  });
  return counted.sort((a, b) => a.earlier - b.earlier).map(({known}) => known);
}
