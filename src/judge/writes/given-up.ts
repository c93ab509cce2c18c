import {nameOf, type KubeObject} from '../../model/object.js';
import {NOISY_RESOURCES} from '../../model/resource.js';
import {showDuration} from '../../model/words.js';
import type {Write} from '../../model/write.js';
import type {ObjectStore} from '../object-store.js';
import type {Check, FindingDraft} from '../rule.js';
import type {Tree} from '../tree.js';
import {contendedOf, isExact, refAt, showRequest, type Attempt} from './attempt.js';
import {isObsolete, isRetrying} from './outcome.js';
import type {Writes} from './writes.js';

/** The failures that one rule is about. */
interface RetriableFailure {
  matches(write: Write): boolean;
  /** What the controller got, such as `Conflict`. */
  show(write: Attempt['write']): string;
  advice: string;
}

/** Finds the failed writes that were not tried again, and that explain why a tree is in the wrong state. */
export class GivenUpWrites {
  readonly #lastAttempts = new WeakMap<Tree, Attempt>();

  constructor(
    private readonly store: ObjectStore,
    private readonly writes: Writes,
    private readonly failure: RetriableFailure,
  ) {}

  note(attempt: Attempt): void {
    if (!NOISY_RESOURCES.has(attempt.write.resource)) this.#lastAttempts.set(attempt.tree, attempt);
  }

  /** For a check that compares with fresh objects, or wants a healthy status. */
  atCheck({tree, entry, assessment: {unfinished, differences}}: Check): Iterable<FindingDraft> {
    if (unfinished) {
      const {member, status} = unfinished;
      const failed = status.state === 'stalled' || status.state === 'progressing';
      return this.#drafts(tree, entry.at, `on ${nameOf(member.object)}, ${status.message}`, (attempt) => {
        return failed || isOn(attempt, member.object) || this.#lastAttempts.get(tree) === attempt;
      });
    }
    // If it had already written the object for this spec, a write that conflicts was a repeat from a stale cache.
    const isRepeat = ({write, client}: Attempt): boolean =>
      write.code === 409 &&
      (this.writes.recentWrites.find(write)?.requests ?? []).some(
        (stored) => stored.client === client && stored.at >= specSentAt(tree),
      );
    return this.#drafts(tree, entry.at, 'it never reached the state of a fresh object', (attempt) => {
      return differences.some(({subject}) => isOn(attempt, subject.source)) && !isRepeat(attempt);
    });
  }

  /** For a check that wants everything gone. */
  *atDeletionCheck({tree, entry, assessment: {leftovers = []}}: Check): Iterable<FindingDraft> {
    for (const {object} of leftovers) {
      yield* this.#drafts(tree, entry.at, `${nameOf(object)} is still there`, (attempt) => {
        return attempt.write.at >= tree.inputSentAt && isOn(attempt, object);
      });
    }
  }

  /** At the end of a watch. */
  atClose(tree: Tree, at: number): Iterable<FindingDraft> {
    const target = tree.liveTarget;
    if (tree.trial || tree.result.outcome !== 'failed' || !target) return [];
    return this.#drafts(tree, at, `on ${nameOf(target.object)}, ${this.store.statusOf(target).message}`, () => true);
  }

  /** Many failures need no retry, so `explains` selects those that could have caused the state. */
  *#drafts(tree: Tree, at: number, state: string, explains: (attempt: Attempt) => boolean): Iterable<FindingDraft> {
    const {writes, failure} = this;
    for (const streak of writes.failingIn(tree)) {
      const {write, client, member} = streak.last;
      if (!failure.matches(write) || NOISY_RESOURCES.has(write.resource) || write.at < specSentAt(tree)) continue;
      if (isRetrying(streak, at) || isObsolete(streak, writes.recentWrites) || !explains(streak.last)) continue;
      const retried = isExact(write) ? ` and had not tried again ${showDuration(at - write.at)} later` : '';
      yield {
        tree,
        object: write.rejection?.contended ? refAt(contendedOf(write)) : refAt(write, member),
        message: `${client.name} got ${failure.show(write)} on its ${showRequest(write)}${retried}; ${state}`,
        details: write.rejection && !state.includes(write.rejection.message) ? [write.rejection.message] : undefined,
        advice: failure.advice,
        evidence: streak.evidence,
      };
    }
  }
}

function specSentAt({waiting}: Tree): number {
  return waiting.specSentAt ?? 0;
}

function isOn({write, member}: Attempt, object: KubeObject): boolean {
  return refAt(write, member).kind === object.kind && write.name === object.metadata.name;
}
