export interface Pairing<Item> {
  pairs: Array<[expected: Item, actual: Item]>;
  missing: Item[];
  extra: Item[];
}

/** Matches two multisets, closest first. Items at an infinite distance are never matched. */
export function pairUp<Item>(
  expected: readonly Item[],
  actual: readonly Item[],
  distance: (expected: Item, actual: Item) => number,
): Pairing<Item> {
  const missing = new Set(expected.keys());
  const extra = new Set(actual.keys());
  const pairs: Array<[Item, Item]> = [];
  const match = (from: number, to: number): void => {
    pairs.push([expected[from] as Item, actual[to] as Item]);
    missing.delete(from);
    extra.delete(to);
  };
  const candidates: Array<{from: number; to: number; far: number}> = [];
  for (const from of expected.keys()) {
    for (const to of extra) {
      const far = distance(expected[from] as Item, actual[to] as Item);
      if (far === 0) {
        match(from, to);
        break;
      }
      if (far < Infinity) candidates.push({from, to, far});
    }
  }
  for (const {from, to} of candidates.sort((a, b) => a.far - b.far)) {
    if (missing.has(from) && extra.has(to)) match(from, to);
  }
  return {
    pairs,
    missing: expected.filter((_, index) => missing.has(index)),
    extra: actual.filter((_, index) => extra.has(index)),
  };
}
