import {draft, stamp, type Entry} from './entry.js';
import {LIMITS} from './limits.js';
import {isDeeperThan} from './nesting.js';

/** Whether a value from a recording has every field that its type needs, and none of the wrong type. It may have others. */
export function isEntry(value: unknown): value is Entry {
  return stamp.safeParse(value).success && !isDeeperThan(LIMITS.nesting, value) && draft.safeParse(value).success;
}
