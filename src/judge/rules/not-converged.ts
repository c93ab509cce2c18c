import {nameOf, refOf} from '../../model/object.js';
import {valueAt} from '../../model/path.js';
import {lastRefusal} from '../writes/last-refusal.js';
import {failureOf, symptomOf} from '../end-state/failure.js';
import type {StuckRollback} from '../end-state/stuck-rollback.js';
import {rootCauseOf} from '../root-cause.js';
import type {FindingDraft, Rule} from '../rule.js';
import type {Status} from '../status.js';
import type {Member, Tree} from '../tree.js';
import {testsKubernetes} from '../under-test.js';
import {showDuration, showList} from '../../model/words.js';

const ADVICE: Partial<Record<Status['state'], string>> = {
  behind:
    'Likely cause: the update was dropped, or a failed reconcile was not retried. Queue the key on every event, and requeue on every error.',
  silent: 'Likely cause: the event was dropped, or the controller is stuck. It did react to another fresh object.',
};
const SLOW = 'If the controller is only slow, raise --timeout.';
const KNOWN_FAULT =
  'a known fault of Kubernetes (kubernetes/kubernetes#67250): a StatefulSet waits for a Pod to be Ready before it replaces it';

/** The latest generation is not reached by the deadline, or the object says that it has stalled. */
export const notConverged: Rule = {
  id: 'not-converged',
  severity: 'error',
  yieldsTo: ['controller-crashed', 'field-fight', 'write-stuck', 'conflict-terminal', 'error-terminal'],
  needs: ['objects'],
  explanation: {
    summary: 'The latest generation is not reached in time.',
    meaning:
      'The status is still not current after `--timeout`, or says that the object has stalled. If no controller shows any sign of life, the run is inconclusive instead. A StatefulSet that stays stuck once its bad template is reverted is a fault of Kubernetes: an error where the StatefulSet controller is under test, and a warning where an operator inherits it.',
    causes: [
      'An event was dropped, or a failed reconcile was not retried.',
      'Some path through the reconcile returns without writing observedGeneration.',
      'The object waits for something that never comes, or the controller is only slow.',
      'A StatefulSet keeps a Pod that cannot start, although its template has been corrected.',
    ],
    fix: 'Queue the key on every event, requeue on every error, and write the generation that was reconciled to status. If the controller is only slow, raise `--timeout`. If a custom condition reports health, name it in `intent.readyCondition`.',
    alsoWarns: true,
  },
  observe(store, writes) {
    /** The trials in which the controller under test creates Pods itself. */
    const makesPods = new WeakSet<Tree>();
    return {
      onWrite({tree, client, write: {resource, verb, subresource}}) {
        if (client.tapped && resource === 'pods' && verb === 'create' && subresource === undefined) makesPods.add(tree);
      },
      *onCheck({tree, entry, assessment}) {
        const {unfinished, stuckRollback} = assessment;
        if (stuckRollback) {
          const isOwn =
            stuckRollback.statefulSet.role === 'target' && (makesPods.has(tree) || testsKubernetes(store, tree));
          yield stuckDraft(tree, stuckRollback, isOwn, entry.waitedMs);
        }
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
        if (tree.trial || tree.result.outcome !== 'failed' || !target || tree.waiting.pendingSince === undefined)
          return;
        const status = store.statusOf(target);
        const cause = rootCauseOf(store, tree);
        yield {
          ...draft(tree, target, status, at - tree.waiting.pendingSince),
          ...(cause &&
            status.state !== 'behind' && {
              details: [`Cause: ${cause.text}`],
              advice: undefined,
              evidence: [...new Set([target.seq, cause.seq])],
            }),
        };
      },
    };
  },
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

/** `isOwn`: the StatefulSet controller is the one under test. Any other controller only inherits its fault. */
function stuckDraft(
  tree: Tree,
  {statefulSet, pod, why, others}: StuckRollback,
  isOwn: boolean,
  waitedMs: number,
): FindingDraft {
  const isOrdered = valueAt(statefulSet.object, ['spec', 'podManagementPolicy']) !== 'Parallel';
  const orParallel = isOrdered ? ', or use podManagementPolicy: Parallel' : '';
  const differing = new Set(others.map(({subject}) => nameOf(subject.source)));
  return {
    tree,
    object: refOf(statefulSet.object),
    key: 'stuck rollback',
    severity: isOwn ? undefined : 'warning',
    message: `its template was corrected, but after ${showDuration(waitedMs)} ${nameOf(pod.object)} still has the bad one, and ${why}`,
    details:
      differing.size > 0 ? [`also unlike a fresh one, perhaps because of that: ${showList(differing)}`] : undefined,
    advice: isOwn
      ? `This is ${KNOWN_FAULT}. Delete the Pod by hand${orParallel}.`
      : `The controller passed the corrected spec on, and inherits ${KNOWN_FAULT}. Its users must delete the Pod by hand. To spare them that, delete any Pod that is not Ready and whose controller-revision-hash is not the StatefulSet's updateRevision${orParallel}.`,
    evidence: [statefulSet.seq, pod.seq],
  };
}
