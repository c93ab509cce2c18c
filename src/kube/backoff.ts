import {setTimeout as sleep} from 'node:timers/promises';
import {ApiError} from './api-error.js';

const FIRST_MS = 100;
const LONGEST_MS = 5000;
const LONGEST_ASKED_MS = 30_000;

/** Waits longer after each failure in a row, with jitter, and at least as long as the server asked. */
export async function backOff(failures: number, error: Error | undefined, signal: AbortSignal): Promise<void> {
  const ceiling = Math.min(LONGEST_MS, FIRST_MS * 2 ** (failures - 1));
  const asked = error instanceof ApiError ? Math.min(error.retryAfterMs, LONGEST_ASKED_MS) : 0;
  await sleep(asked + ceiling * (0.5 + Math.random() / 2), undefined, {signal}).catch(() => undefined);
}
