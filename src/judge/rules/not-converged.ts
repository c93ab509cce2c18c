import {refOf} from '../../history/object.js';
import type {Charge, Rule} from '../rule.js';
import type {Status} from '../status.js';
import type {Member, Tree} from '../tree.js';
import {showDuration} from '../words.js';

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
  yieldsTo: ['controller-crashed', 'field-fight', 'write-stuck', 'conflict-terminal'],
  observe: (world) => ({
    *onCheck({tree, entry, assessment: {unfinished}}) {
      if (!unfinished) return;
      const {member, status} = unfinished;
      // A fresh object that is unhealthy may just have a bad spec. One that is passed over is the controller's doing.
      const othersServed = [...world.trees.values()].some(
        ({outputAt, target}) => outputAt !== undefined && target?.resource === member.resource,
      );
      const passedOver =
        member.role === 'target' && (status.state === 'behind' || (status.state === 'silent' && othersServed));
      if (tree.trial?.scenario !== undefined || passedOver) yield charge(tree, member, status, entry.waitedMs);
    },
    *onClose(tree, at) {
      const target = tree.liveTarget;
      if (tree.trial || tree.outcome !== 'failed' || !target || tree.pendingSince === undefined) return;
      yield charge(tree, target, world.statusOf(target), at - tree.pendingSince);
    },
  }),
};

function charge(tree: Tree, {object, seq}: Member, {state, message, path}: Status, waitedMs: number): Charge {
  return {
    tree,
    object: refOf(object),
    path,
    message: state === 'stalled' ? `it has stalled: ${message}` : `after ${showDuration(waitedMs)}, ${message}`,
    advice: state === 'stalled' ? undefined : `${ADVICE[state] ?? ''} ${SLOW}`.trim(),
    evidence: [seq],
  };
}
