import {expect, it} from 'vitest';
import {gapsInShards} from '../../../src/run/check/shards.js';

const shard = (index: number, tried: string[], leftToOthers: string[]) => ({
  run: {subject: 'widget/a', seed: 1, shard: {index, count: 2, plan: 'abc'}} as any,
  tried: new Set(tried),
  leftToOthers: new Set(leftToOthers),
});

it('takes shards for a whole run only if all are there, and one of them tried each scenario', () => {
  const first = shard(1, ['flip'], ['burst']);
  expect(gapsInShards([first, shard(2, ['burst'], ['flip'])])).toEqual([]);
  expect(gapsInShards([first])).toEqual([expect.stringMatching(/^Missing: shard 2 of 2 /)]);
  expect(gapsInShards([first, shard(2, ['flip'], ['burst'])])).toEqual([
    expect.stringMatching(/^No shard of 2 .* ran a trial of burst\./),
  ]);
});
