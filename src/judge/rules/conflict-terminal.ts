import type {Rule} from '../rule.js';
import {reasonOf} from '../writes/attempt.js';
import {GivenUpWrites} from '../writes/given-up.js';

const FIX =
  'Always retry after a 409. Return the error, or requeue, so that the next reconcile starts from a fresh read.';

/** After a 409 the controller gives up: the write is not tried again, and the object stays failed or out of date. */
export const conflictTerminal: Rule = {
  id: 'conflict-terminal',
  severity: 'error',
  yieldsTo: ['controller-crashed', 'field-fight', 'write-stuck', 'error-terminal'],
  needs: ['objects', 'writes'],
  explanation: {
    summary: 'After a 409 the controller gives up.',
    meaning:
      'After a Conflict or AlreadyExists the write is not tried again, and the object stays failed, out of date or unlike a fresh one. A 409 that needed no retry is not a finding.',
    causes: [
      'The error is logged and swallowed, so nothing queues the object again.',
      'Any error sets a failed phase or condition that later reconciles treat as final.',
    ],
    fix: FIX,
  },
  observe(store, writes) {
    const givenUp = new GivenUpWrites(store, writes, {matches: ({code}) => code === 409, show: reasonOf, advice: FIX});
    return {
      onWrite: (attempt) => givenUp.note(attempt),
      onCheck: (check) => givenUp.atCheck(check),
      onClose: (tree, at) => givenUp.atClose(tree, at),
    };
  },
};
