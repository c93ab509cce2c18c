import {showCount} from '../../model/words.js';
import {whyMissing} from '../files/missing-file.js';
import {continueWithout, type OpenSource, type SourceContext} from '../source.js';
import {followAudit} from './follow-audit.js';

/** The longest that a live audit log takes to show a change. */
const LOGGED_WITHIN_MS = 1000;

/**
 * Follows an audit log, and records what it may have missed. It only counts as a source once it logs a new write:
 * otherwise a saved copy would seem to prove that there were no 409s.
 */
export async function openAuditLog(
  context: SourceContext,
  path: string,
  recentBytes?: number,
): Promise<OpenSource | undefined> {
  const {history, onWrite} = context;
  const source = {type: 'source', name: 'audit', coverage: 'exact', detail: path} as const;
  const missing = await whyMissing(path, 'audit log');
  if (missing !== undefined) return continueWithout(context, source, missing);
  let unreadable: {lines: number; first: number} | undefined;
  let firstChangeAt = Infinity;
  let [isOpen, alive] = [false, false];
  history.listen((entry) => {
    if (entry.type === 'object' && entry.event !== 'listed') firstChangeAt = Math.min(firstChangeAt, entry.at);
  });
  const follower = await followAudit(path, {
    recentBytes,
    onWrite(write, at) {
      if (isOpen && !alive) history.append(source);
      alive = isOpen;
      onWrite(write, at);
    },
    onUnreadable: (line) => (unreadable = {lines: (unreadable?.lines ?? 0) + 1, first: unreadable?.first ?? line}),
    onError: ({message}) =>
      history.append({type: 'limit', message: `${message} Later 409s were not seen.`, inconclusive: true}),
  });
  isOpen = true;
  return {
    async close() {
      await follower.close();
      if (unreadable) {
        const message = `${path} has ${showCount(unreadable.lines, 'unreadable line')}, starting at line ${unreadable.first}. Writes there are not counted.`;
        history.append({type: 'limit', message});
      }
      if (alive) return;
      // A run that reads the log's past follows no object that would show the log to be dead, so only a write counts.
      const silent = recentBytes !== undefined || Date.now() - firstChangeAt > LOGGED_WITHIN_MS;
      const why = `${firstChangeAt === Infinity ? '' : 'objects changed, but '}${path} logged no write. Give the file that this API server is writing now.`;
      history.append({...source, unavailable: silent ? why : undefined});
    },
  };
}
