import {nameOf} from '../../model/object.js';
import {guessKind} from '../../model/resource.js';
import {showDuration} from '../../model/words.js';
import type {Check, FindingDraft, Rule} from '../rule.js';
import type {Tree} from '../tree.js';
import {refAt} from '../writes/attempt.js';
import {GivenUpWrites} from '../writes/given-up.js';
import {isUnserved} from '../writes/outcome.js';

const RETRY = 'Retry after a 429 or 5xx: return the error, or requeue.';
const ADVICE = `${RETRY} If the controller only waits long before it retries, as kopf does for 60s, raise --timeout.`;
const RELIST = 'After a 410, list again, and watch from the resourceVersion of that list.';

/** After an error that would have passed, the controller gives up. */
export const errorTerminal: Rule = {
  id: 'error-terminal',
  severity: 'error',
  yieldsTo: ['controller-crashed', 'field-fight', 'write-stuck'],
  needs: ['objects', 'writes'],
  explanation: {
    summary: 'After a passing 429 or 5xx the controller gives up.',
    meaning:
      'A request gets a 429 or 5xx and is not tried again, and the object stays failed, out of date, undeleted or unlike a fresh one. An error that needed no retry is not a finding. A stress run also reports a controller that never watches its own kind again after a 410. Failed reads are seen only where stress itself caused them.',
    causes: [
      'The error is logged and swallowed, so nothing queues the object again.',
      'Any error, or any 4xx, sets a failed phase or condition that later reconciles treat as final.',
      'The watch loop ends at an ERROR event, or resumes from the version that has expired.',
    ],
    fix: `${RETRY} Keep a failed state for errors that a retry can't cure. ${RELIST}`,
  },
  observe(store, writes) {
    const givenUp = new GivenUpWrites(store, writes, {
      matches: (write) => (write.code === 429 || write.code >= 500) && !isUnserved(write),
      show: ({code}) => String(code),
      advice: ADVICE,
    });
    return {
      onWrite: (attempt) => givenUp.note(attempt),
      onCheck: (check) => [...givenUp.atCheck(check), ...givenUp.atDeletionCheck(check), ...afterRead(check)],
      onClose: (tree, at) => [...givenUp.atClose(tree, at), ...afterWatch(tree)],
    };
  },
};

function afterRead({tree, assessment: {holds, unfinished, differences, leftovers = []}}: Check): FindingDraft[] {
  const read = tree.failedRead;
  if (holds || !read || read.verb === 'watch' || read.at < tree.inputSentAt) return [];
  const state =
    (unfinished && `on ${nameOf(unfinished.member.object)}, ${unfinished.status.message}`) ??
    (leftovers[0] && `${nameOf(leftovers[0].object)} is still there`) ??
    (differences[0] && 'it never reached the state of a fresh object');
  if (state === undefined) return [];
  const object = {...refAt(read), name: read.name ?? '*'};
  const message = `the controller got ${read.code} on its ${read.verb} and did not try again; ${state}`;
  return [{tree, object, message, advice: ADVICE, evidence: [read.seq]}];
}

function afterWatch(tree: Tree): FindingDraft[] {
  const read = tree.failedRead;
  if (read?.waitedMs === undefined) return [];
  const object = {kind: tree.target?.object.kind ?? guessKind(read.resource), name: '*'};
  const message = `the controller's watch ended with ${read.code}, and ${showDuration(read.waitedMs)} later it had not begun one that the server could serve`;
  return [{tree, object, message, advice: RELIST, evidence: [read.seq]}];
}
