import {setTimeout as sleep} from 'node:timers/promises';
import {UserError} from '../model/user-error.js';
import {ApiError} from './api-error.js';

const FIRST_MS = 100;
const LONGEST_MS = 5000;
const MAX_RETRY_AFTER_MS = 30_000;
const RETRY_FOR_MS = 2000;

/** Waits longer after each failure in a row, with jitter, and at least as long as the server asked. */
export async function backOff(failures: number, error: Error | undefined, signal: AbortSignal): Promise<void> {
  const ceiling = Math.min(LONGEST_MS, FIRST_MS * 2 ** (failures - 1));
  const retryAfter = error instanceof ApiError ? Math.min(error.retryAfterMs, MAX_RETRY_AFTER_MS) : 0;
  await sleep(retryAfter + ceiling * (0.5 + Math.random() / 2), undefined, {signal}).catch(() => undefined);
}

/** Retries a failed request for about two seconds, and at least once, unless the error is permanent. */
export async function retryBriefly<Reply>(request: () => Promise<Reply>, signal: AbortSignal): Promise<Reply> {
  for (let failures = 1, until = Date.now() + RETRY_FOR_MS; ; failures++) {
    try {
      return await request();
    } catch (error) {
      const timedOut = failures > 1 && Date.now() >= until;
      if (!(error instanceof UserError) || isPermanent(error) || timedOut || signal.aborted) throw error;
      await backOff(failures, error, signal);
    }
  }
}

/** Whether a retry would fail the same way. A 401 is not permanent, because the retry gets a new credential. */
export function isPermanent(error: UserError): boolean {
  return error instanceof ApiError && error.code < 500 && ![401, 410, 429].includes(error.code);
}
