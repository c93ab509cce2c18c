import type {EntryOf} from '../../history/entry.js';
import {isTool} from '../../history/tool.js';
import type {ConflictNotice} from '../notice.js';
import type {Episode} from '../report.js';
import type {World} from '../world.js';
import {addressOf, contendedOf, isExact, keyOf, reasonOf, type Attempt} from './attempt.js';
import {explain, type Explanation} from './cause.js';
import {Clients} from './clients.js';
import {Episodes} from './episodes.js';
import {Failures, type Streak} from './failures.js';
import {Ledger, noteAccepted, type Page} from './ledger.js';
import {outcomeOf} from './outcome.js';
import {Sightings} from './sightings.js';
import {Tallies} from './tallies.js';

/** The write that won may be logged, or come through the watch, after the one that it beat. */
const WINNER_LATE_MS = 300;
/** How long a followed object must have been still for an accepted write to have left it so. */
const UNCHANGED_MS = 1000;

interface Unexplained {
  attempt: Attempt;
  streak: Streak;
  explanation: Explanation;
}

/** All that is known of write requests: who made them, which failed and why, and what came of that. */
export class Writes {
  readonly clients = new Clients();
  readonly sightings = new Sightings();
  readonly ledger = new Ledger();
  readonly failures = new Failures();
  readonly tallies = new Tallies();
  readonly #episodes = new Episodes();
  #unexplained: Unexplained[] = [];

  constructor(private readonly world: World) {}

  /** The attempts that this entry shows for the first time. */
  take(write: EntryOf<'write'>): Attempt[] {
    if (isTool(write.agent) || (write.tree !== undefined && this.world.trees.get(write.tree)?.closed)) return [];
    if (!isExact(write)) return this.sightings.hear(write).map((hit) => this.#note(hit));
    const seenBy = this.sightings.seenBy(write);
    if (seenBy === 'tap' && write.source === 'audit') this.clients.identify(write);
    return seenBy ? [] : [this.#note(write)];
  }

  /** Settles what has waited long enough for more evidence, and gives the attempts that this brings to light. */
  advance(now: number): Attempt[] {
    const attempts = [...this.sightings.due(now)].map((hit) => this.#note(hit));
    this.#unexplained = this.#unexplained.filter((each) => {
      Object.assign(each.explanation, better(each.explanation, this.#explain(each.attempt)));
      if (now - each.attempt.write.at < WINNER_LATE_MS) return true;
      this.#episodes.add(each.attempt, each.explanation, each.streak);
      return false;
    });
    return attempts;
  }

  episodes(now: number): {episodes: Episode[]; forgotten: number} {
    const episodes = this.#episodes.list((streak) => outcomeOf(this.world, this.ledger, streak, now));
    return {episodes, forgotten: this.#episodes.forgotten};
  }

  #note(write: EntryOf<'write'>): Attempt {
    const {world, ledger} = this;
    const client = this.clients.of(write);
    const place = world.find(write);
    const tree = world.openTree(write.tree) ?? place?.tree ?? world.unplaced;
    const attempt: Attempt = {write, key: keyOf(write), client, tree, member: place?.member, noop: false};
    if (isExact(write)) client.writes++;
    if (write.code < 400) {
      const page = ledger.open(attempt.key);
      attempt.noop = write.noop ?? seemsIdle(attempt, page);
      noteAccepted(page, attempt);
      this.failures.noteAccepted(attempt);
      return attempt;
    }
    const streak = this.failures.noteRejected(attempt);
    if (write.code !== 409) return attempt;
    client.rejected++;
    this.tallies.add(attempt, ledger.open(keyOf(contendedOf(write))));
    attempt.explanation = this.#explain(attempt);
    this.#unexplained.push({attempt, streak, explanation: attempt.explanation});
    return attempt;
  }

  #explain(attempt: Attempt): Explanation {
    const contended = contendedOf(attempt.write);
    return explain(attempt, this.ledger.find(contended), this.world.find(contended)?.member);
  }
}

/** An audit log doesn't say. But the watch stays silent, and the next update can send the same version again. */
function seemsIdle({write, member}: Attempt, {requests}: Page): boolean {
  if (write.verb !== 'update' && write.verb !== 'patch') return false;
  if (member) return write.at - member.changedAt > UNCHANGED_MS;
  return write.sentVersion !== undefined && write.sentVersion === requests.at(-1)?.from;
}

/** The ledger forgets, so a later look can know less. */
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
