import {CHATTER} from '../../history/resource.js';
import type {Rule} from '../rule.js';
import {showDuration} from '../words.js';
import {refAt, showRequest} from '../writes/attempt.js';
import {isStuck} from '../writes/outcome.js';

const ADVICE: Record<string, string> = {
  apply: 'Another field manager owns a field that the apply sets. Leave the field out, or force the apply.',
  exists:
    "The controller doesn't see the object that it is creating. Check its cache's selectors, or adopt the object.",
  'stale-version': 'Each try sends an old resourceVersion. Read the object again before retrying.',
  422: 'The server will never accept this object. Mend what the controller builds, and report the error in status.',
  403: 'Check RBAC, quotas and admission policies for this request.',
};

/** The same write keeps failing while it is still needed. No watch shows that, since nothing is stored. */
export const writeStuck: Rule = {
  id: 'write-stuck',
  severity: 'error',
  observe: (world, writes) => ({
    *onClose(tree, at) {
      for (const streak of writes.failures.in(tree)) {
        const {write, client, member} = streak.last;
        if (CHATTER.has(write.resource) || !isStuck(world, writes.ledger, streak, at)) continue;
        const {code, rejection, generateName, name} = write;
        const span = showDuration(write.at - streak.firstAt);
        yield {
          tree,
          object: refAt({...write, name: generateName === undefined ? name : `${generateName}*`}, member),
          message: `${client.name}'s ${showRequest(write)} failed ${streak.count} times in a row over ${span}, with ${code} ${rejection?.reason}`,
          details: rejection?.message ? [rejection.message] : undefined,
          advice: ADVICE[rejection?.case ?? code],
          evidence: streak.evidence,
        };
      }
    },
  }),
};
