import {UserError} from '../../model/user-error.js';
import {followFile, type Follower} from '../files/follow-file.js';
import {readHead} from '../files/read-head.js';
import type {OnWrite} from '../../kube/finished-write.js';
import {Recent} from '../../model/recent.js';
import {JsonRecords} from '../files/json-records.js';
import {AuditRecords} from './audit-records.js';
import {holdsAuditJson} from './detect.js';

export interface AuditOptions {
  onWrite: OnWrite;
  /** How far before its current end to begin. */
  recentBytes?: number;
  /** A line that is not JSON, and so may hide a write. */
  onUnreadable?: (lineNumber: number) => void;
  /** The file can no longer be read. Without this listener, `close()` throws the error. */
  onError?: (error: UserError) => void;
}

const REMEMBERED_IDS = 20_000;

/** Follows an audit log, native or exported as JSON, from its current end. */
export async function followAudit(path: string, options: AuditOptions): Promise<Follower> {
  const {onWrite, onUnreadable, onError, recentBytes} = options;
  if (!looksLikeAuditLog(await readHead(path, 'audit log'))) {
    throw new UserError(
      `${path} is not a Kubernetes audit log: it should hold one JSON event a line, each with an "auditID". ` +
        `Give --audit-log the file that kube-apiserver writes with --audit-log-path and --audit-log-format=json.`,
    );
  }
  const seen = new Recent<true>(REMEMBERED_IDS);
  let lastUnreadable = 0;
  function unreadable(_cause: unknown, lineNumber: number): void {
    if (lineNumber !== lastUnreadable) onUnreadable?.(lineNumber);
    lastUnreadable = lineNumber;
  }
  const events = new AuditRecords({
    event(at, write) {
      if (!write || (write.id !== undefined && seen.get(write.id))) return;
      if (write.id !== undefined) seen.set(write.id, true);
      onWrite(write, Math.floor(at ?? Date.now()));
    },
    unreadable,
  });
  const records = new JsonRecords(events, unreadable);
  const onLine = (line: string, lineNumber: number, cut: boolean): void =>
    cut ? unreadable(line, lineNumber) : records.write(line, lineNumber);
  const follower = await followFile(path, {what: 'audit log', onLine, onError, recentBytes});
  return {close: () => follower.close().then(() => records.end())};
}

/** A live log may still be empty, or be in the middle of its first line. */
function looksLikeAuditLog(head: string): boolean {
  const justBegun = head.trim() === '' || (head.startsWith('{') && !/[\n}]/.test(head));
  return justBegun || holdsAuditJson(head);
}
