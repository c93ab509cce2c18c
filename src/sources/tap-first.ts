import type {OnWrite} from './finished-write.js';

const HEAD_START_MS = 200;

/**
 * Holds the audit log's writes back a moment. The judge keeps the first report of a request, and the tap's is the fuller
 * one, but the server may log a request before the tap has its reply.
 */
export function tapFirst(onWrite: OnWrite): {onWrite: OnWrite; flush(): void} {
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
