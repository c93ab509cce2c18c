import {nameOf, type KubeObject} from '../../model/object.js';
import {NOISY_RESOURCES} from '../../model/resource.js';
import type {FindingDraft, Rule} from '../rule.js';
import type {Tree} from '../tree.js';
import {contendedOf, isExact, reasonOf, refAt, showRequest, WATCH_DELAY_MS, type Attempt} from '../writes/attempt.js';
import {isObsolete, isRetrying} from '../writes/outcome.js';

/** After a 409 the controller gives up: the write is not tried again, and the object stays failed or out of date. */
export const conflictTerminal: Rule = {
  id: 'conflict-terminal',
  severity: 'error',
  yieldsTo: ['controller-crashed', 'field-fight', 'write-stuck'],
  needs: ['objects', 'writes'],
  explanation: {
    summary: 'After a 409 the controller gives up.',
    meaning:
      'After a Conflict or AlreadyExists the write is not tried again, and the object stays failed, out of date or unlike a fresh one. A 409 that needed no retry is not a finding.',
    causes: [
      'The error is logged and swallowed, so nothing queues the object again.',
      'Any error sets a failed phase or condition that later reconciles treat as final.',
    ],
    fix: 'Always retry after a 409. Return the error, or requeue, so that the next reconcile starts from a fresh read.',
  },
  observe(store, writes) {
    const lastAttempts = new WeakMap<Tree, Attempt>();

    /** Many 409s need no retry, so `explains` selects those that could have caused the state. */
    function* drafts(
      tree: Tree,
      at: number,
      state: string,
      explains: (attempt: Attempt) => boolean,
    ): Iterable<FindingDraft> {
      for (const streak of writes.failingIn(tree)) {
        const {write, client, member} = streak.last;
        if (
          write.code !== 409 ||
          NOISY_RESOURCES.has(write.resource) ||
          write.at < (tree.waiting.specChangedAt ?? 0) - WATCH_DELAY_MS
        )
          continue;
        if (isRetrying(streak, at) || isObsolete(streak, writes.recentWrites)) continue;
        const written = refAt(write, member);
        if (!explains(streak.last)) continue;
        const contended = write.rejection?.contended ? refAt(contendedOf(write)) : written;
        const retried = isExact(write) ? ' and gave up' : '';
        yield {
          tree,
          object: contended,
          message: `${client.name} got ${reasonOf(write)} on its ${showRequest(write)}${retried}; ${state}`,
          details: write.rejection && !state.includes(write.rejection.message) ? [write.rejection.message] : undefined,
          advice:
            'Always retry after a 409. Return the error, or requeue, so that the next reconcile starts from a fresh read.',
          evidence: streak.evidence,
        };
      }
    }

    return {
      onWrite(attempt) {
        if (!NOISY_RESOURCES.has(attempt.write.resource)) lastAttempts.set(attempt.tree, attempt);
      },
      *onCheck({tree, entry, assessment: {unfinished, differences}}) {
        const isOn = ({write, member}: Attempt, object: KubeObject): boolean =>
          refAt(write, member).kind === object.kind && write.name === object.metadata.name;
        if (unfinished) {
          const {member, status} = unfinished;
          const failed = status.state === 'stalled' || status.state === 'progressing';
          yield* drafts(tree, entry.at, `on ${nameOf(member.object)}, ${status.message}`, (attempt) => {
            return failed || isOn(attempt, member.object) || lastAttempts.get(tree) === attempt;
          });
          return;
        }
        // If it had already written the object for this spec, the rejected write was a repeat from a stale cache.
        const isRepeat = ({write, client}: Attempt): boolean =>
          writes.recentWrites
            .find(write)
            ?.requests.some(
              (stored) => stored.client === client && stored.at >= (tree.waiting.specChangedAt ?? 0) - WATCH_DELAY_MS,
            ) ?? false;
        yield* drafts(tree, entry.at, 'it never reached the state of a fresh object', (attempt) => {
          return differences.some(({subject}) => isOn(attempt, subject.source)) && !isRepeat(attempt);
        });
      },
      *onClose(tree, at) {
        const target = tree.liveTarget;
        if (tree.trial || tree.result.outcome !== 'failed' || !target) return;
        yield* drafts(tree, at, `on ${nameOf(target.object)}, ${store.statusOf(target).message}`, () => true);
      },
    };
  },
};
