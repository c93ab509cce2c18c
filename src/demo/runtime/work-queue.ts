const FIRST_RETRY_MS = 5;
const LONGEST_RETRY_MS = 10_000;

/** Keys that need work. A key waits at most once, however often it is added, and only one worker holds it at a time. */
export class WorkQueue {
  /** In order of arrival. May hold an active key, which is then skipped until its worker is done. */
  private readonly waiting = new Set<string>();
  private readonly active = new Set<string>();
  private readonly failures = new Map<string, number>();
  private readonly timers = new Map<string, {due: number; timer: NodeJS.Timeout}>();
  private readonly idleWorkers: ((key: string | undefined) => void)[] = [];
  private closed = false;

  add(key: string): void {
    if (this.closed) return;
    this.waiting.add(key);
    this.dispatch();
  }

  /** A key has one timer, the earliest, so that asking again on every reconcile doesn't multiply the work. */
  addAfter(key: string, delayMs: number): void {
    const due = Date.now() + delayMs;
    const pending = this.timers.get(key);
    if (this.closed || (pending && pending.due <= due)) return;
    clearTimeout(pending?.timer);
    const timer = setTimeout(() => {
      this.timers.delete(key);
      this.add(key);
    }, delayMs);
    this.timers.set(key, {due, timer});
  }

  /** Adds the key after a delay that doubles with each failure, until `forget`. */
  retry(key: string): void {
    const failures = this.failures.get(key) ?? 0;
    this.failures.set(key, failures + 1);
    this.addAfter(key, Math.min(FIRST_RETRY_MS * 2 ** failures, LONGEST_RETRY_MS));
  }

  forget(key: string): void {
    this.failures.delete(key);
  }

  isActive(key: string): boolean {
    return this.active.has(key);
  }

  /** The next key, which the caller holds until `done`; undefined once the queue is closed. */
  take(): Promise<string | undefined> {
    if (this.closed) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      this.idleWorkers.push(resolve);
      this.dispatch();
    });
  }

  done(key: string): void {
    this.active.delete(key);
    this.dispatch();
  }

  close(): void {
    this.closed = true;
    for (const {timer} of this.timers.values()) clearTimeout(timer);
    for (const wake of this.idleWorkers.splice(0)) wake(undefined);
  }

  private dispatch(): void {
    for (const key of this.waiting) {
      if (this.active.has(key)) continue;
      const wake = this.idleWorkers.shift();
      if (!wake) return;
      this.waiting.delete(key);
      this.active.add(key);
      wake(key);
    }
  }
}
