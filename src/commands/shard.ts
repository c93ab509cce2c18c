import type {Shard} from '../history/entry.js';
import {LIMITS} from '../limits.js';
import {UserError} from '../user-error.js';

export function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count || count > LIMITS.shards) {
    throw new UserError(`--shard: "${text}" is no shard. Write I/N with I from 1 to N, as in: --shard 2/3`);
  }
  return {index, count};
}
