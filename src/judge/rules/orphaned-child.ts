import {refOf} from '../../history/object.js';
import type {Rule} from '../rule.js';
import {showDuration} from '../words.js';

/** A child outlives its deleted parent. */
export const orphanedChild: Rule = {
  id: 'orphaned-child',
  severity: 'error',
  yieldsTo: ['controller-crashed', 'stuck-finalizer'],
  observe: () => ({
    *onCheck({tree, entry, assessment: {leftovers = []}}) {
      for (const {object, seq, role} of leftovers) {
        if (role !== 'child' || object.metadata.deletionTimestamp !== undefined) continue;
        yield {
          tree,
          object: refOf(object),
          key: object.kind,
          message: `it is still there ${showDuration(entry.waitedMs)} after its ${tree.target?.object.kind} was deleted, and no owner reference takes it along`,
          advice:
            'Give it an owner reference. Where it can have none, as when it is cluster-scoped and its parent is not, delete it under a finalizer on the parent.',
          declaration: {retained: [object.kind]},
          evidence: [seq, entry.seq],
        };
      }
    },
  }),
};
