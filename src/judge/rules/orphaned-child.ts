import {refOf} from '../../model/object.js';
import type {Rule} from '../rule.js';
import {showDuration} from '../../model/words.js';

/** A child outlives its deleted parent. */
export const orphanedChild: Rule = {
  id: 'orphaned-child',
  severity: 'error',
  yieldsTo: ['controller-crashed', 'stuck-finalizer', 'error-terminal'],
  needs: ['trials'],
  explanation: {
    summary: 'A child outlives its deleted parent.',
    meaning:
      'A child with no owner is still there `--timeout` after its parent was deleted. Only a stress run can show this. It is a warning where the child is in the same namespace and nothing in its name, labels or annotations, or in the target, ties the two together, since it may be shared.',
    causes: [
      'The child was created with no owner reference.',
      'Clean-up is done on the delete event, which a controller can miss, instead of with a finalizer.',
    ],
    fix: "Give the child an owner reference. If it can't have one, add a finalizer to the parent and delete it there. If it is meant to stay, add the kind to `intent.retained`.",
    alsoWarns: true,
  },
  observe: () => ({
    *onCheck({tree, entry, assessment: {leftovers = [], shared = []}}) {
      for (const {object, seq} of shared) {
        yield {
          tree,
          severity: 'warning',
          object: refOf(object),
          key: object.kind,
          message: `it is still there after the ${tree.target?.object.kind} was deleted; it does not refer to that object, so it may be shared`,
          advice: 'That is fine if every object in the namespace shares it. Otherwise give it an owner reference.',
          declaration: {retained: [object.kind]},
          evidence: [seq, entry.seq],
        };
      }
      for (const {object, seq, role} of leftovers) {
        if (role !== 'child' || object.metadata.deletionTimestamp !== undefined) continue;
        yield {
          tree,
          object: refOf(object),
          key: object.kind,
          message: `it is still there ${showDuration(entry.waitedMs)} after its ${tree.target?.object.kind} was deleted, and has no owner reference that would delete it`,
          advice:
            "Give it an owner reference. If it can't have one, as when it is cluster-scoped and its parent is not, add a finalizer to the parent and delete it there.",
          declaration: {retained: [object.kind]},
          evidence: [seq, entry.seq],
        };
      }
    },
  }),
};
