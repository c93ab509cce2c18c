import type {RunStarted} from '../../model/entry.js';
import {showList} from '../../model/words.js';

const MOST_NAMED = 10;

export interface ShardedRun {
  run: RunStarted;
  /** The scenarios that it left to other shards, and those of which it began a trial. */
  leftToOthers: Set<string>;
  tried: Set<string>;
}

/** Why these runs don't add up to whole ones. Shards belong together if their target, seed, plan and count agree. */
export function gapsInShards(recordings: ShardedRun[]): string[] {
  const wholes = new Map<string, ShardedRun[]>();
  for (const each of recordings) {
    const {subject, seed, shard} = each.run;
    if (!shard) continue;
    const whole = `of ${shard.count} (${subject}, seed ${seed}, plan ${shard.plan})`;
    wholes.set(whole, [...(wholes.get(whole) ?? []), each]);
  }
  return [...wholes].flatMap(([whole, shards]) => {
    const given = new Set(shards.map(({run}) => run.shard?.index));
    const all = Array.from({length: shards[0]?.run.shard?.count ?? 0}, (_, index) => index + 1);
    const missing = all.filter((index) => !given.has(index)).map(String);
    if (missing.length > 0)
      return `Missing: shard ${showList(missing, MOST_NAMED)} ${whole}. Give every shard's recording, all made with the same flags.`;
    // Shards that see the controller differently can plan different trials, each of which belongs to another.
    const left = new Set(shards.flatMap(({leftToOthers}) => [...leftToOthers]));
    const untried = [...left].filter((name) => !shards.some(({tried}) => tried.has(name)));
    if (untried.length === 0) return [];
    return `No shard ${whole} ran a trial of ${showList(untried, MOST_NAMED)}. Run that with --scenario and no --shard.`;
  });
}
