import type {RunStarted} from '../history/entry.js';
import {showList} from '../judge/words.js';

/** Why these runs don't add up to whole ones. Shards belong together if their target, seed, plan and number agree. */
export function shardDoubts(runs: RunStarted[]): string[] {
  const missing = new Map<string, Set<number>>();
  for (const {subject, seed, shard} of runs) {
    if (!shard) continue;
    const whole = `of ${shard.count} (${subject}, seed ${seed}, plan ${shard.plan})`;
    const left = missing.get(whole) ?? new Set(Array.from({length: shard.count}, (_, index) => index + 1));
    left.delete(shard.index);
    missing.set(whole, left);
  }
  return [...missing]
    .filter(([, left]) => left.size > 0)
    .map(
      ([whole, left]) =>
        `Missing: shard ${showList([...left].map(String), 10)} ${whole}. Give every shard's recording, all made with the same flags.`,
    );
}
