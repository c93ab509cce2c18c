import {until, type Clock} from '../../../process/clock.js';
import type {Copies} from '../copies/copies.js';
import type {Pace} from './pace.js';

const IDLE_MS = 700;
const LONGEST_IDLE_MS = 5000;

/**
 * Waits, within bounds, until the controller has stopped writing. Its queue may put new objects before those that it found
 * on starting, as controller-runtime's does, and then no probe object can show that it has got to those.
 */
export async function drain(
  clock: Clock,
  {quietMs, congestedMs}: Pick<Pace, 'quietMs' | 'congestedMs'>,
  copies: Pick<Copies, 'lastWriteAt'>,
  timeoutMs: number,
): Promise<void> {
  // A controller that has had a backlog may spend seconds on one object between two writes.
  const [idleMs, withinMs] =
    congestedMs > LONGEST_IDLE_MS ? [Math.min(quietMs, LONGEST_IDLE_MS), 2 * timeoutMs] : [IDLE_MS, timeoutMs / 2];
  await until(clock, () => clock.now() - copies.lastWriteAt >= idleMs, withinMs);
}
