/** A back-off that doubles, with some slack. */
export const NEXT_GAP = 2.7;
const SHORTEST_PAUSE_MS = 30_000;

/** Whether a series of failures goes on when the evidence ends, `quietMs` after its last. Undefined if that can't be told. */
export function isStillGoing(count: number, lastGapMs: number, quietMs: number): boolean | undefined {
  if (quietMs > Math.max(SHORTEST_PAUSE_MS, NEXT_GAP * lastGapMs)) return false;
  return count > 1 && quietMs <= Math.max(2000, NEXT_GAP * lastGapMs) ? true : undefined;
}

/** One early retry, as an event causes, doesn't show that the next will be early too. */
export function usualGap(usualMs: number, gapMs: number): number {
  return Math.max(gapMs, usualMs / 2);
}
