import type {Finding} from '../../model/report.js';
import {WATCH_DELAY_MS, type Tree} from '../tree.js';
import {showRequest} from './attempt.js';
import type {Writes} from './writes.js';

/**
 * The controller's last write, if it was forbidden, such as an Event that its role doesn't allow. The reconcile may
 * have ended there.
 */
export function lastRefusal(tree: Tree, writes: Writes): Pick<Finding, 'advice' | 'details'> | undefined {
  const write = writes.failingIn(tree).findLast(({last}) => last.write.code === 403)?.last.write;
  if (!write || write.at < Math.max(tree.waiting.specSentAt ?? 0, (tree.outputAt ?? 0) - WATCH_DELAY_MS))
    return undefined;
  return {
    details: [`its last ${showRequest(write)} was refused: ${write.rejection?.message}`],
    advice:
      'The reconcile seems to have ended at that refusal. Allow the request, or carry on without it, and retry soon after an error.',
  };
}
