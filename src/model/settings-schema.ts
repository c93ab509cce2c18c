import {z} from 'zod';
import {intent} from './intent.js';

export const policy = z.object({
  /** Rules that never fail the run. */
  allow: z.array(z.string()).optional(),
  /** Rules that fail the run even as warnings. */
  failOn: z.array(z.string()).optional(),
  /** Every warning fails the run. */
  strict: z.boolean().optional(),
  maxConflicts: z.number().optional(),
});

export const settings = z.object({
  timeoutMs: z.number(),
  quietMs: z.number(),
  /** When a trial that missed the timeout is checked again, counted from its last step. Absent if the timeout is final. */
  recheckMs: z.number().optional(),
  policy: policy.optional(),
  intent: intent.optional(),
  /** The user's own assertions, in CEL. */
  expect: z.array(z.object({rule: z.string(), message: z.string().optional()})).optional(),
});
