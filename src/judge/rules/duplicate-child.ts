import type {Rule} from '../rule.js';
import {showCount} from '../words.js';

/** An extra active child remains, beside the one that a fresh object has. */
export const duplicateChild: Rule = {
  id: 'duplicate-child',
  severity: 'error',
  yieldsTo: ['controller-crashed'],
  observe: () => ({
    *onCheck({tree, entry, assessment}) {
      const duplicates = assessment.differences.filter(({type}) => type === 'duplicate');
      const [first] = duplicates;
      if (!first) return;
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
