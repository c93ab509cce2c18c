import {NOISY_RESOURCES} from '../../model/resource.js';
import type {FindingDraft, Rule} from '../rule.js';
import type {Tree} from '../tree.js';
import {showSpan} from '../../model/words.js';
import {isExact, refAt, showRequest} from '../writes/attempt.js';
import type {Streak} from '../writes/failures.js';
import {isStuck, isUnserved, mayBeStuck} from '../writes/outcome.js';

const ADVICE: Record<string, string> = {
  apply: 'Another field manager owns a field that the apply sets. Leave the field out, or force the apply.',
  exists:
    "The controller doesn't see the object that it is creating. Check its cache's selectors, or adopt the object.",
  'stale-version': 'Each try sends an old resourceVersion. Read the object again before retrying.',
  422: 'The server will never accept this object. Fix what the controller builds, and report the error in status.',
  403: 'Check RBAC, quotas and admission policies for this request.',
};
const MAY_ENSURE = `If it only makes sure that the object exists, this is just wasteful. Otherwise: ${ADVICE.exists}`;

/** The same write keeps failing while it is still needed. No watch shows that, since nothing is stored. */
export const writeStuck: Rule = {
  id: 'write-stuck',
  severity: 'error',
  needs: ['writes'],
  explanation: {
    summary: 'The same write keeps failing.',
    meaning:
      'One write has failed 5 times in a row (or 3 times over half of `--timeout`), and nothing shows that it is no longer wanted. The failures must span 10s or a third of `--timeout`, whichever is less; 2s if the request is invalid. A write to a deleted object or a terminating namespace is not needed, and nor is a create that only makes sure that an object exists. AlreadyExists is an error if the retries back off or come every 1,000s, as from a work queue; at any other steady rate, with no target to look at, it is a warning. Seeing this needs `-- COMMAND` or an audit log.',
    causes: [
      'The controller builds an object that the server will never accept (422).',
      'RBAC, a quota or an admission policy forbids the request (403).',
      'Each retry sends the same old resourceVersion.',
      "The cache's selector hides the object, so the controller keeps creating it.",
      'An unforced apply sets a field that another field manager owns.',
    ],
    fix: "Start from the server's message in the finding. Fix the object or the permission, read again before each retry, adopt what exists, or force the apply. If retrying can't help, report the error in the status.",
    alsoWarns: true,
  },
  observe(store, writes) {
    function* stuckIn(tree: Tree, now: number): Iterable<FindingDraft> {
      for (const streak of writes.failingIn(tree)) {
        const {write} = streak.last;
        if (NOISY_RESOURCES.has(write.resource) || !isExact(write) || (tree.trial && isUnserved(write))) continue;
        const end = writes.endOf(write, now);
        if (isStuck(store, writes.recentWrites, streak, end)) yield draft(tree, streak);
        else if (mayBeStuck(streak, end)) yield {...draft(tree, streak), severity: 'warning', advice: MAY_ENSURE};
      }
    }
    return {ongoing: stuckIn, onClose: stuckIn};
  },
};

function draft(tree: Tree, {last: {write, client, member}, count, firstAt, evidence}: Streak): FindingDraft {
  const {code, rejection, generateName, name} = write;
  const object = refAt({...write, name: generateName === undefined ? name : `${generateName}*`}, member);
  return {
    tree,
    object,
    clients: [client.name],
    // Trials may each give the object another name.
    key: tree.trial && `${object.kind} ${showRequest(write)} ${code}`,
    message: `${client.name}'s ${showRequest(write)} failed ${count} times in a row over ${showSpan(write.at - firstAt)}, with ${code} ${rejection?.reason}`,
    details: rejection?.message ? [rejection.message] : undefined,
    advice: ADVICE[rejection?.case ?? code],
    evidence,
  };
}
