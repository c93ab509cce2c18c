import {setTimeout as sleep} from 'node:timers/promises';

const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 10_000;

/**
 * Returns a function that queues `work` for a key. As in client-go's workqueue, one key is never worked on twice at
 * once, a key that is queued meanwhile is worked on again, and a failure is tried again later.
 */
export function workQueue(work: (key: string) => Promise<void>, signal: AbortSignal): (key: string) => void {
  const waiting = new Set<string>();
  const active = new Set<string>();

  async function drain(key: string): Promise<void> {
    active.add(key);
    for (let failures = 0; waiting.delete(key) && !signal.aborted;) {
      try {
        await work(key);
      } catch {
        waiting.add(key);
        await sleep(Math.min(FIRST_RETRY_MS * 2 ** failures++, LAST_RETRY_MS), undefined, {ref: false});
      }
    }
    active.delete(key);
  }

  return (key) => {
    waiting.add(key);
    if (!active.has(key)) void drain(key);
  };
}
