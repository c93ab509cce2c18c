import {failureOf} from '../end-state/failure.js';
import type {Rule} from '../rule.js';
import {showCount} from '../../model/words.js';

/** An extra active child remains, beside the one that a fresh object has. */
export const duplicateChild: Rule = {
  id: 'duplicate-child',
  severity: 'error',
  yieldsTo: ['controller-crashed', 'error-terminal'],
  needs: ['trials'],
  explanation: {
    summary: 'An extra active child remains.',
    meaning:
      'After `--timeout`, an active child with a generated name remains beside those that a fresh object has. Inactive ones, such as a ReplicaSet scaled to zero, are ignored. Only a stress run can show this.',
    causes: [
      "The child was created again because the cache didn't show the first yet.",
      'The reply to a create was lost, or the controller died before it recorded the name.',
    ],
    fix: 'Give the child a fixed name, so that a second create fails, or list the children and delete the surplus. If they are meant to stay, add the kind to `intent.retained`.',
  },
  observe: () => ({
    *onCheck({tree, entry, assessment}) {
      const duplicates = assessment.differences.filter(({type}) => type === 'duplicate');
      const [first] = duplicates;
      if (!first || failureOf(tree, entry.expected, assessment) !== 'duplicate-child') return;
      const count = duplicates.filter(({objectKey}) => objectKey === first.objectKey).length;
      yield {
        tree,
        object: first.object,
        key: first.objectKey,
        message: `there ${count === 1 ? 'is' : 'are'} ${showCount(count, `more ${first.object.kind}`)} than a fresh object with the same spec has`,
        advice:
          'Likely cause: a child with a generated name was created again, because the cache did not show the first yet or the controller lost track of it. Give it a fixed name, or list the children and delete the surplus.',
        declaration: {retained: [first.object.kind]},
        evidence: [first.seq ?? entry.seq, entry.seq],
      };
    },
  }),
};
