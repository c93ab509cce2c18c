import type {History} from '../../history/history.js';
import {followAudit} from './follow-audit.js';
import type {Follower} from '../files/follow-file.js';
import type {OnWrite} from '../finished-write.js';

/** How long after a change its line is surely in a live log. */
const LOGGED_WITHIN_MS = 1000;

/**
 * Follows an audit log, and records whatever it failed to show. It counts as a source only once it proves to be live:
 * a saved copy would otherwise vouch that there were no 409s.
 */
export async function watchAuditLog(path: string, onWrite: OnWrite, history: History): Promise<Follower> {
  const source = {type: 'source', name: 'audit', coverage: 'exact', detail: path} as const;
  let unreadable: {lines: number; first: number} | undefined;
  let firstChangeAt = Infinity;
  let alive = false;
  let closed = false;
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
      if (closed) return;
      closed = true;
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
