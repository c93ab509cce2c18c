import {setTimeout as sleep} from 'node:timers/promises';
import {UserError} from '../user-error.js';
import {ApiError} from './api-error.js';

const FIRST_MS = 100;
const LONGEST_MS = 5000;
const LONGEST_ASKED_MS = 30_000;
const PATIENCE_MS = 2000;

/** Waits longer after each failure in a row, with jitter, and at least as long as the server asked. */
export async function backOff(failures: number, error: Error | undefined, signal: AbortSignal): Promise<void> {
  const ceiling = Math.min(LONGEST_MS, FIRST_MS * 2 ** (failures - 1));
  const asked = error instanceof ApiError ? Math.min(error.retryAfterMs, LONGEST_ASKED_MS) : 0;
  await sleep(asked + ceiling * (0.5 + Math.random() / 2), undefined, {signal}).catch(() => undefined);
}

/** Asks again for a moment, and at least once, unless the server has refused. */
export async function persistently<Reply>(ask: () => Promise<Reply>, signal: AbortSignal): Promise<Reply> {
  for (let failures = 1, until = Date.now() + PATIENCE_MS; ; failures++) {
    try {
      return await ask();
    } catch (error) {
      const spent = failures > 1 && Date.now() >= until;
      if (!(error instanceof UserError) || isRefusal(error) || spent || signal.aborted) throw error;
      await backOff(failures, error, signal);
    }
  }
}

/** An answer that asking again won't change. A 401 may, since it renews the credential. */
export function isRefusal(error: UserError): boolean {
  return error instanceof ApiError && error.code < 500 && ![401, 410, 429].includes(error.code);
}
