import {NOISY_RESOURCES} from '../../model/resource.js';
import type {Rule} from '../rule.js';
import {showDuration} from '../../model/words.js';
import {refAt, showRequest} from '../writes/attempt.js';
import {isStuck, isUnserved} from '../writes/outcome.js';

const ADVICE: Record<string, string> = {
  apply: 'Another field manager owns a field that the apply sets. Leave the field out, or force the apply.',
  exists:
    "The controller doesn't see the object that it is creating. Check its cache's selectors, or adopt the object.",
  'stale-version': 'Each try sends an old resourceVersion. Read the object again before retrying.',
  422: 'The server will never accept this object. Fix what the controller builds, and report the error in status.',
  403: 'Check RBAC, quotas and admission policies for this request.',
};

/** The same write keeps failing while it is still needed. No watch shows that, since nothing is stored. */
export const writeStuck: Rule = {
  id: 'write-stuck',
  severity: 'error',
  needs: ['writes'],
  explanation: {
    summary: 'The same write keeps failing.',
    meaning:
      'One write has failed 5 times in a row (or 3 times over half of `--timeout`), and nothing shows that it is no longer wanted. The failures must span 10s or a third of `--timeout`, whichever is less; 2s if the request is invalid. A write to a deleted object or a terminating namespace is not needed, and nor is a create that only makes sure that an object exists. Seeing this needs `-- COMMAND` or an audit log.',
    causes: [
      'The controller builds an object that the server will never accept (422).',
      'RBAC, a quota or an admission policy forbids the request (403).',
      'Each retry sends the same old resourceVersion.',
      "The cache's selector hides the object, so the controller keeps creating it.",
      'An unforced apply sets a field that another field manager owns.',
    ],
    fix: "Start from the server's message in the finding. Fix the object or the permission, read again before each retry, adopt what exists, or force the apply. If retrying can't help, report the error in the status.",
  },
  observe: (store, writes) => ({
    *onClose(tree, at) {
      for (const streak of writes.failingIn(tree)) {
        const {write, client, member} = streak.last;
        if (NOISY_RESOURCES.has(write.resource) || !isStuck(store, writes.recentWrites, streak, at)) continue;
        if (tree.trial && isUnserved(write)) continue;
        const {code, rejection, generateName, name} = write;
        const span = showDuration(write.at - streak.firstAt);
        const object = refAt({...write, name: generateName === undefined ? name : `${generateName}*`}, member);
        yield {
          tree,
          object,
          // Trials may each give the object another name.
          key: tree.trial && `${object.kind} ${showRequest(write)} ${code}`,
          message: `${client.name}'s ${showRequest(write)} failed ${streak.count} times in a row over ${span}, with ${code} ${rejection?.reason}`,
          details: rejection?.message ? [rejection.message] : undefined,
          advice: ADVICE[rejection?.case ?? code],
          evidence: streak.evidence,
        };
      }
    },
  }),
};
