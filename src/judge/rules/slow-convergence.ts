import {refOf} from '../../model/object.js';
import type {Rule} from '../rule.js';
import {showDuration} from '../../model/words.js';

/** The right state came, but only after the timeout. */
export const slowConvergence: Rule = {
  id: 'slow-convergence',
  severity: 'warning',
  needs: ['trials'],
  explanation: {
    summary: 'The right state came, but only after the timeout.',
    meaning:
      'A trial missed the 30s timeout, but was correct when it was checked again, at most 90s after its last step. The finding says how long it took. With `--timeout` there is no second check, and a trial that misses it fails.',
    causes: [
      'A timer or a resync makes up for a missed event.',
      'The back-off after an error is long, such as the default of 60s in kopf.',
      'The status is refreshed on a timer, and not when a child changes.',
    ],
    fix: 'Watch what the status depends on, and retry transient errors promptly. If the wait is intended, raise `--timeout`.',
  },
  observe: (store) => ({
    *onCheck({tree, entry: {lateMs, seq}, assessment: {holds}}) {
      if (!holds || lateMs === undefined || !tree.target) return;
      yield {
        tree,
        object: refOf(tree.target.object),
        message: `the right state came ${showDuration(lateMs)} after the last step; the timeout is ${showDuration(store.settings.timeoutMs)}`,
        advice:
          'A timer, a resync or a long back-off may have made up for a missed event or a late retry. If the wait is intended, raise --timeout.',
        evidence: [seq],
      };
    },
  }),
};
