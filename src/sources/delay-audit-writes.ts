import type {OnWrite} from '../kube/finished-write.js';

const HEAD_START_MS = 200;

/**
 * Delays the audit log's writes briefly. The judge keeps the first report of a request, and the tap's has more detail,
 * but the server may log a request before the tap has its reply.
 */
export function delayAuditWrites(onWrite: OnWrite): {onWrite: OnWrite; flush(): void} {
  const held = new Set<() => void>();
  return {
    onWrite(write, at) {
      if (write.source !== 'audit') return onWrite(write, at);
      const release = (): void => void (held.delete(release) && onWrite(write, at));
      held.add(release);
      setTimeout(release, HEAD_START_MS).unref();
    },
    flush: () => held.forEach((release) => release()),
  };
}
