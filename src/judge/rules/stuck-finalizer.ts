import {refOf} from '../../model/object.js';
import {lastRefusal} from '../writes/last-refusal.js';
import type {Rule} from '../rule.js';
import {showDuration, showList} from '../../model/words.js';

/** Deletion never ends. */
export const stuckFinalizer: Rule = {
  id: 'stuck-finalizer',
  severity: 'error',
  yieldsTo: ['controller-crashed', 'error-terminal'],
  needs: ['trials'],
  explanation: {
    summary: 'Deletion never ends.',
    meaning: 'In a stress run, a finalizer still holds a deleted target or child after `--timeout`.',
    causes: [
      'The clean-up fails on what is already gone, or was never created.',
      'A 409 on removing the finalizer is not retried.',
      'A predicate filters out the update that sets deletionTimestamp.',
    ],
    fix: 'Treat NotFound as success when cleaning up, and requeue until the finalizer is removed. If the clean-up is only slow, raise `--timeout`.',
  },
  observe: (_store, writes) => ({
    *onCheck({tree, entry, assessment: {leftovers = []}}) {
      for (const {object, seq} of leftovers) {
        const {deletionTimestamp, finalizers = []} = object.metadata;
        if (deletionTimestamp === undefined || finalizers.length === 0) continue;
        yield {
          tree,
          object: refOf(object),
          key: `${object.kind} ${finalizers.join()}`,
          path: 'metadata.finalizers',
          message: `${showDuration(entry.waitedMs)} after the deletion, metadata.finalizers still holds ${showList(finalizers)}`,
          advice:
            'Likely cause: the clean-up fails on what is already gone, or a 409 on removing the finalizer is not retried. If it is only slow, raise --timeout.',
          ...lastRefusal(tree, writes),
          evidence: [seq, entry.seq],
        };
      }
    },
  }),
};
