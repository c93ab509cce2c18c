import {nameOf, type KubeObject} from '../../history/object.js';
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

    /** Many a 409 needs no retry, so `explains` picks out those that could account for the state. */
    function* charges(
      tree: Tree,
      at: number,
      state: string,
      explains: (attempt: Attempt) => boolean,
    ): Iterable<Charge> {
      for (const streak of writes.failures.in(tree)) {
        const {write, client, member} = streak.last;
        if (write.code !== 409 || CHATTER.has(write.resource) || write.at < (tree.askedAt ?? 0) - HEARD_LATE_MS)
          continue;
        if (isRetrying(streak, at) || isMoot(streak, writes.ledger)) continue;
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
        const isOn = ({write, member}: Attempt, object: KubeObject): boolean =>
          refAt(write, member).kind === object.kind && write.name === object.metadata.name;
        if (unfinished) {
          const {member, status} = unfinished;
          const failed = status.state === 'stalled' || status.state === 'progressing';
          yield* charges(tree, entry.at, `on ${nameOf(member.object)}, ${status.message}`, (attempt) => {
            return failed || isOn(attempt, member.object) || lastAttempts.get(tree) === attempt;
          });
          return;
        }
        // If it had already written the object for this spec, the rejected write was a repeat from a stale cache.
        const isRepeat = ({write, client}: Attempt): boolean =>
          writes.ledger
            .find(write)
            ?.requests.some((stored) => stored.client === client && stored.at >= (tree.askedAt ?? 0) - HEARD_LATE_MS) ??
          false;
        yield* charges(tree, entry.at, 'it never reached the state of a fresh object', (attempt) => {
          return differences.some(({subject}) => isOn(attempt, subject.source)) && !isRepeat(attempt);
        });
      },
      *onClose(tree, at) {
        const target = tree.liveTarget;
        if (tree.trial || tree.outcome !== 'failed' || !target) return;
        yield* charges(tree, at, `on ${nameOf(target.object)}, ${world.statusOf(target).message}`, () => true);
      },
    };
  },
};
