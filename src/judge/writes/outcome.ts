import type {Outcome} from '../report.js';
import type {World} from '../world.js';
import {isExact, refAt} from './attempt.js';
import type {Streak} from './failures.js';
import type {Ledger} from './ledger.js';

const TRIES = 5;
/** A request that is malformed or invalid will not come right by waiting. */
const HOPELESS = new Set([400, 405, 413, 415, 422]);
const HOPELESS_AFTER_MS = 2000;
const LONGEST_PATIENCE_MS = 10_000;

/** A write to what has been deleted, or into a namespace that is going, is no longer needed. */
export function isMoot({last: {write}}: Streak, ledger: Ledger): boolean {
  const isCreate = write.verb === 'create' && write.subresource === undefined;
  if ((write.code === 404 && !isCreate) || /because it is being terminated/.test(write.rejection?.message ?? ''))
    return true;
  return write.verb !== 'create' && (ledger.find(write)?.deletion?.at ?? -Infinity) >= write.at;
}

/** Whether the next try is not yet overdue, allowing for a back-off that doubles. */
export function isRetrying({count, lastGapMs, last}: Streak, now: number): boolean {
  return count > 1 && now - last.write.at <= Math.max(2000, 2.7 * lastGapMs);
}

/** The same write keeps failing, and is still needed. */
export function isStuck(world: World, ledger: Ledger, streak: Streak, now: number): boolean {
  const {write, tree} = streak.last;
  const {timeoutMs} = world.settings;
  const span = write.at - streak.firstAt;
  if (streak.recovered || !isExact(write) || isMoot(streak, ledger)) return false;
  if (tree.target && !tree.targetLived) return false;
  // Creating a thing to be sure that it exists is a common habit. It is stuck only if the client takes it for a failure.
  const tolerated = write.rejection?.case === 'exists' && tree.outcome !== 'failed' && streak.doublings < TRIES;
  if (tolerated || streak.count < (span >= timeoutMs / 2 ? 3 : TRIES)) return false;
  const patience = HOPELESS.has(write.code) ? HOPELESS_AFTER_MS : Math.min(LONGEST_PATIENCE_MS, timeoutMs / 3);
  return span >= patience && (isRetrying(streak, now) || wasLeftUndone(world, streak));
}

/** The tries have stopped, as when the controller has, with no sign that the write is no longer wanted. */
function wasLeftUndone(world: World, {last: {write, tree}, firstAt}: Streak): boolean {
  if (tree.target) return (tree.askedAt ?? 0) < write.at && (HOPELESS.has(write.code) || tree.outcome !== 'converged');
  // With no objects to look at, a refusal such as a full quota may have ended because the need did.
  return HOPELESS.has(write.code) || write.code === 409 || write.at - firstAt >= 10 * world.settings.timeoutMs;
}

export function outcomeOf(world: World, ledger: Ledger, streak: Streak, endedAt: number): Outcome {
  const {write, tree} = streak.last;
  const now = tree.closedAt ?? endedAt;
  if (streak.recovered) return 'recovered';
  if (isMoot(streak, ledger)) return 'superseded';
  const {kind, name} = refAt(write, streak.last.member);
  const isToBlame = tree.outcome === 'failed' && (tree.differing?.includes(`${kind} ${name}`) ?? true);
  if (isToBlame || isStuck(world, ledger, streak, now)) return 'stuck';
  if (tree.outcome !== undefined) return 'superseded';
  const unretried = now - write.at >= world.settings.timeoutMs && streak.count < TRIES;
  return !tree.target && isExact(write) && unretried ? 'superseded' : 'open';
}
