import {refOf} from '../../history/object.js';
import type {Rule} from '../rule.js';
import {showDuration, showList} from '../words.js';

/** Deletion never ends. */
export const stuckFinalizer: Rule = {
  id: 'stuck-finalizer',
  severity: 'error',
  yieldsTo: ['controller-crashed'],
  observe: () => ({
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
          evidence: [seq, entry.seq],
        };
      }
    },
  }),
};
