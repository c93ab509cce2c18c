import type {Intent} from './intent.js';

/** What changes a verdict, given the findings. */
export interface Policy {
  /** Rules that never fail the run. */
  allow?: string[];
  /** Rules that fail the run even as warnings. */
  failOn?: string[];
  /** Every warning fails the run. */
  strict?: boolean;
  maxConflicts?: number;
}

/** All that the judge needs besides the entries. It is recorded, so that a replay judges as the live run did. */
export interface Settings {
  timeoutMs: number;
  quietMs: number;
  policy?: Policy;
  intent?: Intent;
}

export const DEFAULT_TIMEOUT_MS = 30_000;
export const MIN_QUIET_MS = 2000;
