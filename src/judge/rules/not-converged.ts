import {refOf} from '../../model/object.js';
import {lastRefusal} from '../writes/last-refusal.js';
import {failureOf, symptomOf} from '../end-state/failure.js';
import type {FindingDraft, Rule} from '../rule.js';
import type {Status} from '../status.js';
import type {Member, Tree} from '../tree.js';
import {showDuration} from '../../model/words.js';

const ADVICE: Partial<Record<Status['state'], string>> = {
  behind:
    'Likely cause: the update was dropped, or a failed reconcile was not retried. Queue the key on every event, and requeue on every error.',
  silent: 'Likely cause: the event was dropped, or the controller is stuck. It did react to another fresh object.',
};
const SLOW = 'If the controller is only slow, raise --timeout.';

/** The latest generation is not reached by the deadline, or the object says that it has stalled. */
export const notConverged: Rule = {
  id: 'not-converged',
  severity: 'error',
  yieldsTo: ['controller-crashed', 'field-fight', 'write-stuck', 'conflict-terminal', 'error-terminal'],
  needs: ['objects'],
  explanation: {
    summary: 'The latest generation is not reached in time.',
    meaning:
      'The status is still not current after `--timeout`, or says that the object has stalled. If no controller shows any sign of life, the run is inconclusive instead.',
    causes: [
      'An event was dropped, or a failed reconcile was not retried.',
      'Some path through the reconcile returns without writing observedGeneration.',
      'The object waits for something that never comes, or the controller is only slow.',
    ],
    fix: 'Queue the key on every event, requeue on every error, and write the generation that was reconciled to status. If the controller is only slow, raise `--timeout`. If a custom condition reports health, name it in `intent.readyCondition`.',
  },
  observe: (store, writes) => ({
    *onCheck({tree, entry, assessment}) {
      const {unfinished} = assessment;
      if (!unfinished || failureOf(tree, entry.expected, assessment) !== 'not-converged') return;
      const {member, status} = unfinished;
      // An unhealthy fresh object may just have a bad spec. One that the controller ignores is the controller's fault.
      const othersServed = [...store.trees.values()].some(
        ({outputAt, target}) => outputAt !== undefined && target?.resource === member.resource,
      );
      const isIgnored =
        member.role === 'target' && (status.state === 'behind' || (status.state === 'silent' && othersServed));
      if (tree.trial?.scenario === undefined && !isIgnored) return;
      const symptom = symptomOf(assessment);
      yield {
        ...draft(tree, member, status, entry.waitedMs),
        ...lastRefusal(tree, writes),
        key: `${member.object.kind} ${status.path}`,
        symptom,
      };
    },
    *onClose(tree, at) {
      const target = tree.liveTarget;
      if (tree.trial || tree.result.outcome !== 'failed' || !target || tree.waiting.pendingSince === undefined) return;
      yield draft(tree, target, store.statusOf(target), at - tree.waiting.pendingSince);
    },
  }),
};

function draft(tree: Tree, {object, seq}: Member, {state, message, path}: Status, waitedMs: number): FindingDraft {
  return {
    tree,
    object: refOf(object),
    path,
    message: state === 'stalled' ? `it has stalled: ${message}` : `after ${showDuration(waitedMs)}, ${message}`,
    advice: state === 'stalled' ? undefined : `${ADVICE[state] ?? ''} ${SLOW}`.trim(),
    evidence: [seq],
  };
}
