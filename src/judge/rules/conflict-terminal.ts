import {nameOf} from '../../history/object.js';
import {CHATTER} from '../../history/resource.js';
import type {Charge, Rule} from '../rule.js';
import type {Tree} from '../tree.js';
import {contendedOf, isExact, reasonOf, refAt, showRequest, type Attempt} from '../writes/attempt.js';
import {isMoot, isRetrying} from '../writes/outcome.js';

/** The controller may have answered a change to the spec before we heard of that change. */
const HEARD_LATE_MS = 250;

/** After a 409 the controller gives up: the write is not tried again, and the object stays failed or out of date. */
export const conflictTerminal: Rule = {
  id: 'conflict-terminal',
  severity: 'error',
  yieldsTo: ['controller-crashed', 'field-fight', 'write-stuck'],
  observe(world, writes) {
    const lastAttempts = new WeakMap<Tree, Attempt>();

    /** `isWrong` picks out the objects that are not as they should be. */
    function* charges(
      tree: Tree,
      at: number,
      state: string,
      isWrong: (kind: string, name: string) => boolean,
    ): Iterable<Charge> {
      for (const streak of writes.failures.in(tree)) {
        const {write, client, member} = streak.last;
        if (write.code !== 409 || CHATTER.has(write.resource) || write.at < (tree.askedAt ?? 0) - HEARD_LATE_MS)
          continue;
        if (isRetrying(streak, at) || isMoot(streak, writes.ledger)) continue;
        const written = refAt(write, member);
        // Many a 409 needs no retry. This one must be on what is wrong, or the last thing that the controller did.
        if (!isWrong(written.kind, written.name) && lastAttempts.get(tree) !== streak.last) continue;
        const contended = write.rejection?.contended ? refAt(contendedOf(write)) : written;
        const retried = isExact(write) ? ' and gave up' : '';
        yield {
          tree,
          object: contended,
          message: `${client.name} got ${reasonOf(write)} on its ${showRequest(write)}${retried}; ${state}`,
          details: write.rejection && !state.includes(write.rejection.message) ? [write.rejection.message] : undefined,
          advice:
            'A 409 is never final. Return the error, or requeue, so that the next reconcile starts from a fresh read.',
          evidence: streak.evidence,
        };
      }
    }

    return {
      onWrite(attempt) {
        if (!CHATTER.has(attempt.write.resource)) lastAttempts.set(attempt.tree, attempt);
      },
      *onCheck({tree, entry, assessment: {unfinished, differences}}) {
        const wrong = [
          ...differences.map(({subject}) => subject.source),
          ...(unfinished ? [unfinished.member.object] : []),
        ];
        if (wrong.length === 0) return;
        const state = unfinished
          ? `on ${nameOf(unfinished.member.object)}, ${unfinished.status.message}`
          : 'it never reached the state of a fresh object';
        const failed = unfinished?.status.state === 'stalled' || unfinished?.status.state === 'progressing';
        yield* charges(
          tree,
          entry.at,
          state,
          (kind, name) => failed || wrong.some((object) => nameOf(object) === `${kind} ${name}`),
        );
      },
      *onClose(tree, at) {
        const target = tree.liveTarget;
        if (tree.trial || tree.outcome !== 'failed' || !target) return;
        yield* charges(tree, at, `on ${nameOf(target.object)}, ${world.statusOf(target).message}`, () => true);
      },
    };
  },
};
