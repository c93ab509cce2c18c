import {Recent} from '../../model/recent.js';
import type {Tree} from '../tree.js';
import {isExact, type Attempt} from './attempt.js';
import {BackOff, isLongestBackOff} from './back-off.js';
import {NEXT_GAP} from './still-going.js';

const STREAKS_KEPT = 5000;
const LONGEST_FIRST_RETRY_MS = 60_000;
/** The suffix that the server adds to a generateName. */
const GENERATED = /(?<=-)[bcdfghjklmnpqrstvwxz2456789]{5}$/;

/** One client's failures, in a row, to write one object. */
export interface Streak {
  last: Attempt;
  count: number;
  firstAt: number;
  lastGapMs: number;
  /** How many gaps were about twice the one before, as when a work queue backs off. */
  doublings: number;
  backOff: BackOff;
  evidence: number[];
  /** The client has since written it successfully. */
  recovered: boolean;
  /** Each try was a create under a new name. */
  renames?: boolean;
}

/** Follows each failing write until it succeeds. */
export class Failures {
  readonly #streaks = new Recent<Streak>(STREAKS_KEPT);
  /** The names in the keys of `#streaks`. Most accepted writes end no streak, and this is far quicker to ask. */
  readonly #stems = new Recent<true>(2 * STREAKS_KEPT);
  #anyRenames = false;
  readonly #byTree = new WeakMap<Tree, Set<Streak>>();

  noteRejected(attempt: Attempt): Streak {
    const {at, seq, code, verb} = attempt.write;
    const key = keyOf(attempt);
    const known = this.#streaks.get(key) ?? this.#underOtherName(attempt);
    const streak: Streak =
      known && !known.recovered
        ? known
        : {
            last: attempt,
            count: 0,
            firstAt: at,
            lastGapMs: 0,
            doublings: 0,
            backOff: new BackOff(),
            evidence: [],
            recovered: false,
          };
    const gap = at - streak.last.write.at;
    // Failures this far apart are not retries of one write.
    if (
      gap > Math.max(LONGEST_FIRST_RETRY_MS, NEXT_GAP * Math.max(streak.lastGapMs, streak.backOff.gapMs)) &&
      !isLongestBackOff(gap)
    )
      Object.assign(streak, {count: 0, firstAt: at, doublings: 0});
    if (gap > 1.5 * streak.lastGapMs && gap < NEXT_GAP * streak.lastGapMs) streak.doublings++;
    streak.backOff.take(gap);
    Object.assign(streak, {
      last: attempt,
      count: streak.count + 1,
      lastGapMs: gap,
      evidence: [...streak.evidence.slice(0, 2), seq],
    });
    // Clients often delete what is already gone, so that is not tracked as a failure.
    if (streak !== known && code === 404 && verb === 'delete') return streak;
    this.#streaks.set(key, streak);
    this.#stems.set(stemOf(attempt), true);
    this.#anyRenames ||= streak.renames === true;
    if (verb === 'create' && code !== 409) this.#streaks.set(createsOf(attempt), streak);
    // The least recently failed come first, and are the ones forgotten.
    const open = this.#byTree.get(attempt.tree) ?? new Set<Streak>();
    open.delete(streak);
    this.#byTree.set(attempt.tree, open.add(streak));
    if (open.size > STREAKS_KEPT) open.delete(open.values().next().value as Streak);
    return streak;
  }

  noteAccepted(attempt: Attempt): void {
    const mayRename = this.#anyRenames && attempt.write.verb === 'create';
    const renaming = mayRename ? this.#streaks.get(createsOf(attempt)) : undefined;
    const streak =
      renaming?.renames && !renaming.recovered
        ? renaming
        : this.#stems.get(stemOf(attempt)) && this.#streaks.get(keyOf(attempt));
    // A no-op write doesn't count as a successful retry of an update, unless it is an update too.
    if (streak && (!attempt.write.noop || streak.last.write.verb !== 'update' || attempt.write.verb === 'update')) {
      streak.recovered = true;
      if (attempt.write.verb !== 'create') this.#streaks.delete(keyOf(attempt));
      this.#byTree.get(streak.last.tree)?.delete(streak);
    }
  }

  /** Writes that were refused while the tool kept the controller's cache behind count only if they fail again. */
  startAgain(tree: Tree, at: number): void {
    for (const streak of this.in(tree)) Object.assign(streak, {count: 0, firstAt: at, doublings: 0});
    this.#byTree.delete(tree);
  }

  /** Those that have not recovered. */
  in(tree: Tree): Streak[] {
    return [...(this.#byTree.get(tree) ?? [])];
  }

  /** A controller that makes up its own names tries another each time. */
  #underOtherName(attempt: Attempt): Streak | undefined {
    const latest = attempt.write.verb === 'create' ? this.#streaks.get(createsOf(attempt)) : undefined;
    if (!latest || latest.recovered || latest.last.write.code !== attempt.write.code) return undefined;
    return latest.count === 1 || latest.renames ? Object.assign(latest, {renames: true}) : undefined;
  }
}

function createsOf({write, client, tree}: Attempt): string {
  return `${client.key} creates ${write.resource}/${write.namespace}/${write.subresource} for ${tree.id}`;
}

function keyOf(attempt: Attempt): string {
  const {write, client} = attempt;
  return `${isExact(write) ? client.key : ''} ${write.resource}/${write.namespace}/${stemOf(attempt)}/${write.subresource ?? ''}`;
}

function stemOf({write: {name = '', generateName, verb, subresource}}: Attempt): string {
  return verb === 'create' && !subresource ? (generateName ?? name.replace(GENERATED, '')) : name;
}
