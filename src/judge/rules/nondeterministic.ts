import {refOf} from '../../model/object.js';
import {failureOf, symptomOf} from '../end-state/failure.js';
import type {Rule} from '../rule.js';
import type {Member} from '../tree.js';
import {showDuration} from '../../model/words.js';

const UNDONE =
  'It had been healthy, and a later write to its status undid that and was never corrected. Likely cause: two handlers write the field, and either can come last. Compute the status in one place, from what exists now.';
const NEVER_HEALTHY =
  'The spec is the same, so timing decides. Look for an event that can come before its handler is ready, or an error that is not retried.';

/** Fresh objects with one spec end, and stay, some healthy and some not. */
export const nondeterministic: Rule = {
  id: 'nondeterministic',
  severity: 'error',
  yieldsTo: ['controller-crashed', 'field-fight', 'write-stuck', 'conflict-terminal', 'error-terminal'],
  needs: ['trials'],
  explanation: {
    summary: 'Only some fresh objects with the same spec become healthy.',
    meaning:
      'An object that was only created, with no update and no fault, is still unhealthy when the wait ends, while others with the same spec became healthy. The same failure in other trials is listed under this finding. Only a stress run can show this.',
    causes: [
      'Two handlers write the same status field, and either can come last.',
      'An event comes before the handler that needs it is ready, and nothing looks again.',
      'A transient error is not retried.',
    ],
    fix: 'Compute the status in one place, from what exists now, on every reconcile.',
  },
  observe(store) {
    /** The entry in which each target was last healthy. */
    const lastHealthy = new WeakMap<Member, number>();
    return {
      onChange({tree, member, seq}) {
        if (tree.trial && member === tree.target && store.statusOf(member).state === 'current')
          lastHealthy.set(member, seq);
      },
      *onCheck({tree, entry, assessment}) {
        const {unfinished} = assessment;
        if (!unfinished || failureOf(tree, entry.expected, assessment) !== 'nondeterministic') return;
        const {member, status} = unfinished;
        const healthyIn = lastHealthy.get(member);
        const symptom = symptomOf(assessment);
        yield {
          tree,
          object: refOf(member.object),
          key: `${member.object.kind} ${status.state} ${status.path}`,
          symptom,
          path: status.path,
          message: `${showDuration(entry.waitedMs)} after its creation, ${status.message}; other fresh objects with the same spec became healthy`,
          advice: healthyIn === undefined ? NEVER_HEALTHY : UNDONE,
          evidence: [...(healthyIn === undefined ? [] : [healthyIn]), member.seq, entry.seq],
        };
      },
    };
  },
};
