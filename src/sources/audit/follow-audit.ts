import {UserError} from '../../user-error.js';
import {followFile, type Follower} from '../files/follow-file.js';
import {readHead} from '../files/read-head.js';
import type {OnWrite} from '../finished-write.js';
import {Recent} from '../../history/recent.js';
import {mayBeWrite, writeOfEvent} from './native.js';

export interface AuditOptions {
  onWrite: OnWrite;
  /** A line that is not JSON, and so may hide a write. */
  onUnreadable?: (lineNumber: number) => void;
  /** The file can no longer be read. Without this listener, `close()` throws the error. */
  onError?: (error: UserError) => void;
}

const REMEMBERED_IDS = 20_000;

/** Follows an API server's own audit log from its current end. */
export async function followAudit(path: string, {onWrite, onUnreadable, onError}: AuditOptions): Promise<Follower> {
  if (!looksLikeAuditLog(await readHead(path, 'audit log'))) {
    throw new UserError(
      `${path} is not a Kubernetes audit log: it should hold one JSON event a line, each with an "auditID". ` +
        `Give --audit-log the file that kube-apiserver writes with --audit-log-path and --audit-log-format=json.`,
    );
  }
  const seen = new Recent<true>(REMEMBERED_IDS);

  function onLine(text: string, lineNumber: number): void {
    const line = text.trim();
    if (line === '') return;
    if (!line.startsWith('{') || !line.endsWith('}')) return onUnreadable?.(lineNumber);
    if (!mayBeWrite(line)) return;
    let event: unknown;
    try {
      event = JSON.parse(line);
    } catch {
      return onUnreadable?.(lineNumber);
    }
    const found = writeOfEvent(event);
    if (!found) return;
    const {write, at = Date.now()} = found;
    if (write.id !== undefined) {
      if (seen.get(write.id)) return;
      seen.set(write.id, true);
    }
    onWrite(write, at);
  }

  return followFile(path, {what: 'audit log', onLine, onError});
}

/** A log may be empty so far, or be in the middle of its first line. */
function looksLikeAuditLog(head: string): boolean {
  const justBegun = head.trim() === '' || (head.startsWith('{') && !/[\n}]/.test(head));
  return justBegun || head.split('\n').some((line) => line.startsWith('{') && line.includes('"auditID"'));
}
