import {NEXT_GAP} from './still-going.js';

/** Where the default back-off of client-go and controller-runtime stops growing, and how late a retry may then be. */
const LONGEST = {ms: 1_000_000, slackMs: 20_000};
/** Gaps that double this often are no accident. */
const DOUBLINGS = 4;
/** Events cause reconciles between the retries. More than this many in a row show that the back-off was reset. */
const MOST_EARLY = 3;

export function isLongestBackOff(gapMs: number): boolean {
  return Math.abs(gapMs - LONGEST.ms) <= LONGEST.slackMs;
}

/** Recognises a work queue's retries by their gaps, which double and then stay at some limit. */
export class BackOff {
  #peakMs = 0;
  #steps = 0;
  #early = 0;

  /** The gap that it has reached, or 0 if the failures don't look like a back-off. */
  get gapMs(): number {
    return this.#steps >= (isLongestBackOff(this.#peakMs) ? 2 : DOUBLINGS) ? this.#peakMs : 0;
  }

  take(gapMs: number): void {
    const peakMs = this.#peakMs;
    this.#early = gapMs < peakMs / 2 ? this.#early + 1 : 0;
    if (isLongestBackOff(gapMs) || (gapMs > 1.5 * peakMs && gapMs < NEXT_GAP * peakMs)) {
      this.#steps = gapMs < NEXT_GAP * peakMs ? this.#steps + 1 : 1;
      this.#peakMs = gapMs;
    } else if (gapMs >= NEXT_GAP * peakMs || this.#early > MOST_EARLY) {
      [this.#peakMs, this.#steps, this.#early] = [gapMs, 0, 0];
    } else {
      this.#peakMs = Math.max(peakMs, gapMs);
    }
  }
}
