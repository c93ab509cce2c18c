import type {z} from 'zod';
// The schemas are in a file of their own, so that importing the defaults below does not load zod.
import type {policy, settings} from './settings-schema.js';

/** Decides which findings fail the run. */
export type Policy = z.infer<typeof policy>;

/** All that the judge needs besides the entries. It is recorded, so that a recording is judged as the live run was. */
export type Settings = z.infer<typeof settings>;

export const DEFAULT_TIMEOUT_MS = 30_000;
export const DEFAULT_RECHECK_MS = 90_000;
export const MIN_QUIET_MS = 2000;
