import type {Write} from '../../model/write.js';
import type {Outcome} from '../../model/report.js';
import type {ObjectStore} from '../object-store.js';
import {WATCH_DELAY_MS} from '../tree.js';
import {isExact, refAt} from './attempt.js';
import type {Streak} from './failures.js';
import type {RecentWrites} from './recent-writes.js';
import {NEXT_GAP} from './still-going.js';
import {isUnderTest} from '../under-test.js';

const TRIES = 5;
/** Retrying can't fix a malformed or invalid request. */
const PERMANENT = new Set([400, 405, 413, 415, 422]);
const PERMANENT_AFTER_MS = 2000;
const LONGEST_PATIENCE_MS = 10_000;

/** A write to what has been deleted, or into a namespace that is going, is no longer needed. */
export function isObsolete({last: {write}}: Streak, recentWrites: RecentWrites): boolean {
  const isCreate = write.verb === 'create' && write.subresource === undefined;
  if ((write.code === 404 && !isCreate) || /because it is being terminated/.test(write.rejection?.message ?? ''))
    return true;
  return write.verb !== 'create' && (recentWrites.find(write)?.deletion?.at ?? -Infinity) >= write.at;
}

/** A JSON patch whose `test` fails gets a 422 with no detail. Clients use that as others use a Conflict, and try again. */
export function isFailedPatchTest({code, verb, rejection}: Write): boolean {
  return (
    code === 422 &&
    verb === 'patch' &&
    /^the server rejected our request due to an error in our request$|test(?:ing value .*)? failed/.test(
      rejection?.message ?? '',
    )
  );
}

function isPermanent(write: Write): boolean {
  return PERMANENT.has(write.code) && !isFailedPatchTest(write);
}

/** The cluster has no such kind, or the sandbox can't call a webhook. The client is not to blame for either. */
export function isUnserved({code, rejection}: Write): boolean {
  const message = rejection?.message ?? '';
  return (
    (code === 404 && /could not find the requested resource|page not found/.test(message)) ||
    (code === 500 &&
      /failed calling webhook/.test(message) &&
      /connection refused|no such host|not found|no endpoints/.test(message))
  );
}

/** Whether the next try is not yet overdue, allowing for a back-off that doubles. */
export function isRetrying(streak: Streak, now: number): boolean {
  const {count, lastGapMs, last, backOff} = streak;
  const gapMs = Math.max(lastGapMs, isBackingOff(streak) ? backOff.gapMs : 0);
  return count > 1 && now - last.write.at <= Math.max(2000, NEXT_GAP * gapMs);
}

/** The same write keeps failing, and is still needed. */
export function isStuck(store: ObjectStore, recentWrites: RecentWrites, streak: Streak, now: number): boolean {
  const {write, tree} = streak.last;
  const {timeoutMs} = store.settings;
  const span = write.at - streak.firstAt;
  if (streak.recovered || isObsolete(streak, recentWrites)) return false;
  if (tree.target && !tree.targetWasLive) return false;
  // A log shows no successes. But one success would have reset the back-off.
  if (!isExact(write)) return isBackingOff(streak) && span >= LONGEST_PATIENCE_MS && isRetrying(streak, now);
  // It failed only while a fault kept the controller's cache out of date.
  if (write.at <= tree.relistedAt + WATCH_DELAY_MS) return false;
  // Many controllers create an object just to ensure that it exists. That is stuck only if the client treats
  // AlreadyExists as a failure.
  const tolerated =
    write.rejection?.case === 'exists' &&
    tree.result.outcome !== 'failed' &&
    streak.doublings < TRIES &&
    !isBackingOff(streak);
  if (tolerated || streak.count < (span >= timeoutMs / 2 ? 3 : TRIES)) return false;
  const patience = isPermanent(write) ? PERMANENT_AFTER_MS : Math.min(LONGEST_PATIENCE_MS, timeoutMs / 3);
  return span >= patience && (isRetrying(streak, now) || wasLeftUndone(store, streak));
}

/** A trial is too short for a long back-off, and its faults disturb the gaps. */
function isBackingOff({backOff, last}: Streak): boolean {
  return !last.tree.trial && backOff.gapMs > 0;
}

/** A create that keeps getting AlreadyExists at a steady rate, where no target shows whether that does harm. */
export function mayBeStuck(streak: Streak, now: number): boolean {
  const {write, tree} = streak.last;
  if (tree.target || tree.trial || streak.recovered || write.rejection?.case !== 'exists') return false;
  const span = write.at - streak.firstAt;
  const isLong =
    streak.count >= TRIES ? span >= LONGEST_PATIENCE_MS : streak.count >= 3 && span >= 60 * LONGEST_PATIENCE_MS;
  return isLong && isRetrying(streak, now);
}

/** The retries have stopped, perhaps because the controller did, with no sign that the write is no longer wanted. */
function wasLeftUndone(store: ObjectStore, {last: {write, tree}, firstAt}: Streak): boolean {
  if (write.at < store.startedAt && write.background) return false;
  if (tree.target)
    return (tree.waiting.specChangedAt ?? 0) < write.at && (isPermanent(write) || tree.result.outcome !== 'converged');
  // With no objects to look at, a refusal such as a full quota may have ended because the need did.
  return isPermanent(write) || write.code === 409 || write.at - firstAt >= 10 * store.settings.timeoutMs;
}

export function outcomeOf(store: ObjectStore, recentWrites: RecentWrites, streak: Streak, endedAt: number): Outcome {
  const {write, tree} = streak.last;
  const now = tree.closedAt ?? endedAt;
  if (streak.recovered) return 'recovered';
  if (isObsolete(streak, recentWrites)) return 'superseded';
  const {kind, name} = refAt(write, streak.last.member);
  const isToBlame =
    tree.result.outcome === 'failed' &&
    isUnderTest(store, tree, streak.last.client) &&
    (tree.result.differing?.includes(`${kind} ${name}`) ?? true);
  if (isToBlame || isStuck(store, recentWrites, streak, now)) return 'stuck';
  if (tree.result.outcome !== undefined) return 'superseded';
  const unretried = now - write.at >= store.settings.timeoutMs && streak.count < TRIES && !isRetrying(streak, now);
  return !tree.target && isExact(write) && unretried ? 'superseded' : 'open';
}
