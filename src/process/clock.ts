import {setTimeout} from 'node:timers/promises';

const POLL_MS = 50;

export interface Clock {
  /** Milliseconds since the epoch, like the times in the history. */
  now(): number;
  /** With `ref: false`, the sleep doesn't keep the process alive. */
  sleep(ms: number, options?: {signal?: AbortSignal; ref?: boolean}): Promise<void>;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  sleep: (ms, options) => setTimeout(ms, undefined, options),
};

/** The same clock, except that every sleep throws the signal's reason once it is aborted. */
export function abortable(clock: Clock, signal: AbortSignal): Clock {
  return {
    now: () => clock.now(),
    sleep: (ms, options) => clock.sleep(ms, {...options, signal}).catch(() => signal.throwIfAborted()),
  };
}

/** Polls the condition, and tells whether it became true in time. */
export async function until(
  clock: Clock,
  condition: () => boolean,
  withinMs = Infinity,
  everyMs = POLL_MS,
): Promise<boolean> {
  for (const began = clock.now(); !condition(); await clock.sleep(everyMs)) {
    if (clock.now() - began >= withinMs) return false;
  }
  return true;
}
