import type {EntryOf} from '../../model/entry.js';
import {NOISY_RESOURCES} from '../../model/resource.js';
import {isTool} from '../../model/tool.js';
import type {ConflictNotice, Explanation} from '../../model/notice.js';
import type {Episode} from '../../model/report.js';
import type {Write} from '../../model/write.js';
import type {Tree} from '../tree.js';
import type {ObjectStore} from '../object-store.js';
import {keyOf} from '../../model/address.js';
import {addressOf, contendedOf, isExact, reasonOf, timesOf, type Attempt} from './attempt.js';
import {BusyObjects} from './busy-objects.js';
import {explain} from './cause.js';
import {Clients} from './clients.js';
import {Episodes} from './episodes.js';
import {Failures, type Streak} from './failures.js';
import {RecentWrites, noteAccepted, type ObjectWrites} from './recent-writes.js';
import {isFailedPatchTest, isObsolete, isRetrying, isStuck, isUnserved, outcomeOf} from './outcome.js';
import {Deduplicator} from './deduplicator.js';
import {ConflictCounts} from './conflict-counts.js';
import {isUnderTest} from '../under-test.js';

/** The winning write may be logged, or arrive through the watch, after the write that it beat. */
const WINNER_LATE_MS = 300;
/** An accepted write is taken for a no-op if the followed object has not changed for this long. */
const UNCHANGED_MS = 1000;
const REFUSED = new Set([400, 403, 422]);

interface Unexplained {
  attempt: Attempt;
  streak: Streak;
  explanation: Explanation;
}

/** Tracks write requests: who made them, which failed and why, and whether they recovered. */
export class Writes {
  readonly clients = new Clients();
  readonly deduplicator = new Deduplicator();
  readonly recentWrites = new RecentWrites();
  readonly failures = new Failures();
  readonly conflictCounts = new ConflictCounts();
  readonly busyObjects = new BusyObjects();
  readonly #episodes = new Episodes();
  /** The last time in the saved files of each source. */
  readonly #ends = new Map<string, number>();
  #unexplained: Unexplained[] = [];

  constructor(private readonly store: ObjectStore) {}

  noteSource({name, coverage, unavailable, to}: EntryOf<'source'>): void {
    this.deduplicator.expectsExact ||= coverage === 'exact' && unavailable === undefined;
    if (to !== undefined) this.#ends.set(name, Math.max(to, this.#ends.get(name) ?? to));
  }

  /** Until when a retry would have been seen. A file says nothing of the time after its last line. */
  endOf({source}: Pick<Write, 'source'>, now: number): number {
    return Math.min(now, this.#ends.get(source) ?? now);
  }

  /** The attempts that this entry shows for the first time. */
  take(write: EntryOf<'write'>): Attempt[] {
    if (isTool(write.agent) || (write.tree !== undefined && this.store.trees.get(write.tree)?.closed)) return [];
    if (!isExact(write)) return this.deduplicator.takeIndirect(write).map((hit) => this.#note(hit));
    const seenBy = this.deduplicator.seenBy(write);
    if (seenBy === 'tap' && write.source === 'audit') this.clients.identify(write);
    return seenBy ? [] : [this.#note(write)];
  }

  /**
   * Finalises the 409s that have waited long enough for more evidence, and returns the attempts that can now be
   * counted.
   */
  advance(now: number): Attempt[] {
    const attempts = [...this.deduplicator.due(now)].map((hit) => this.#note(hit));
    this.#unexplained = this.#unexplained.filter((each) => {
      Object.assign(each.explanation, better(each.explanation, this.#explain(each.attempt)));
      if (now - each.attempt.write.at < WINNER_LATE_MS) return true;
      this.#episodes.add(each.attempt, each.explanation, each.streak);
      return false;
    });
    return attempts;
  }

  /** The writes of the controller under test that have failed, and not since gone through. */
  failingIn(tree: Tree): Streak[] {
    return this.failures.in(tree).filter(({last}) => isUnderTest(this.store, tree, last.client));
  }

  /** Those of them that the server refuses outright, and that are still needed. */
  refusedIn(tree: Tree): Streak[] {
    return this.failingIn(tree).filter((streak) => {
      const {write} = streak.last;
      if (NOISY_RESOURCES.has(write.resource) || isFailedPatchTest(write)) return false;
      return isUnserved(write) || (REFUSED.has(write.code) && !isObsolete(streak, this.recentWrites));
    });
  }

  /** Whether the controller is retrying a write that has not yet failed for long enough to count as stuck. */
  mayBecomeStuck(tree: Tree, now: number): boolean {
    return this.failingIn(tree).some(
      (streak) =>
        !NOISY_RESOURCES.has(streak.last.write.resource) &&
        isRetrying(streak, now) &&
        !isObsolete(streak, this.recentWrites) &&
        !isStuck(this.store, this.recentWrites, streak, now),
    );
  }

  episodes(now: number): {episodes: Episode[]; forgotten: number} {
    const endOf = ({last}: Streak): number => last.tree.closedAt ?? this.endOf(last.write, now);
    const episodes = this.#episodes.list(
      (streak) => outcomeOf(this.store, this.recentWrites, streak, endOf(streak)),
      endOf,
    );
    return {episodes, forgotten: this.#episodes.forgotten};
  }

  #note(write: EntryOf<'write'>): Attempt {
    const {store, recentWrites} = this;
    const client = this.clients.of(write);
    const place = store.find(write);
    const tree = store.openTree(write.tree) ?? place?.tree ?? store.unplaced;
    const attempt: Attempt = {write, key: keyOf(write), client, tree, member: place?.member, noop: false};
    if (isExact(write)) client.writes++;
    if (write.code < 400) {
      const past = recentWrites.open(attempt.key);
      attempt.noop = write.noop ?? seemsNoop(attempt, past);
      noteAccepted(past, attempt);
      this.failures.noteAccepted(attempt);
      if (store.trees.size === 0) this.busyObjects.take(attempt);
      return attempt;
    }
    const streak = this.failures.noteRejected(attempt);
    if (write.code !== 409) return attempt;
    client.rejected += timesOf(write);
    this.conflictCounts.add(attempt, recentWrites.open(keyOf(contendedOf(write))));
    attempt.explanation = this.#explain(attempt);
    this.#unexplained.push({attempt, streak, explanation: attempt.explanation});
    return attempt;
  }

  #explain(attempt: Attempt): Explanation {
    const contended = contendedOf(attempt.write);
    return explain(attempt, this.recentWrites.find(contended), this.store.find(contended)?.member);
  }
}

/**
 * An audit log doesn't mark no-op writes. But the watch shows no change, and the next update sends the same
 * resourceVersion again.
 */
function seemsNoop({write, member}: Attempt, {requests}: ObjectWrites): boolean {
  if (write.verb !== 'update' && write.verb !== 'patch') return false;
  if (member) return write.at - member.changedAt > UNCHANGED_MS;
  return write.sentVersion !== undefined && write.sentVersion === requests.at(-1)?.from;
}

/** Old writes are evicted, so a later explanation can be worse than the first. */
function better(first: Explanation, later: Explanation): Explanation {
  return later.certainty === 'known' || first.cause === 'unknown' ? later : first;
}

export function noticeOf({write, client, explanation}: Attempt): ConflictNotice {
  const {seq, at, source, verb, subresource, rejection} = write;
  const [written, contended] = [addressOf(write), contendedOf(write)];
  return {
    type: 'conflict',
    seq,
    at,
    reason: reasonOf(write),
    source,
    client: client.name,
    verb,
    written,
    subresource,
    contended,
    message: rejection?.message ?? '',
    explanation,
  };
}
