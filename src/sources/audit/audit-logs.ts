import {whyMissing} from '../missing-file.js';
import {doWithout, type OpenSource, type SourceContext} from '../source.js';
import {followAudit} from './follow-audit.js';

/** How long after a change its line is surely in a live log. */
const LOGGED_WITHIN_MS = 1000;

/**
 * Follows an audit log, and records whatever it failed to show. It counts as a source only once it proves to be live:
 * a saved copy would otherwise vouch that there were no 409s.
 */
export async function openAuditLog(context: SourceContext, path: string): Promise<OpenSource | undefined> {
  const {history, onWrite} = context;
  const source = {type: 'source', name: 'audit', coverage: 'exact', detail: path} as const;
  const missing = await whyMissing(path, 'audit log');
  if (missing !== undefined) return doWithout(context, source, missing);
  let unreadable: {lines: number; first: number} | undefined;
  let firstChangeAt = Infinity;
  let alive = false;
  history.listen((entry) => {
    if (entry.type === 'object' && entry.event !== 'listed') firstChangeAt = Math.min(firstChangeAt, entry.at);
  });
  const follower = await followAudit(path, {
    onWrite(write, at) {
      if (!alive) history.append(source);
      alive = true;
      onWrite(write, at);
    },
    onUnreadable: (line) => (unreadable = {lines: (unreadable?.lines ?? 0) + 1, first: unreadable?.first ?? line}),
    onError: ({message}) =>
      history.append({type: 'limit', message: `${message} Later 409s were not seen.`, inconclusive: true}),
  });
  return {
    async close() {
      await follower.close();
      if (unreadable) {
        const message = `Unreadable lines in ${path} may hide writes: ${unreadable.lines}, from line ${unreadable.first}.`;
        history.append({type: 'limit', message});
      }
      if (alive) return;
      const silent = Date.now() - firstChangeAt > LOGGED_WITHIN_MS;
      const why = `objects changed, but ${path} logged no write. Give the file that this API server is writing now.`;
      history.append({...source, unavailable: silent ? why : undefined});
    },
  };
}
