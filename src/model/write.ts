import {z} from 'zod';
import {epochMs} from './epoch-ms.js';

export const sourceName = z.enum(['tap', 'audit', 'metrics', 'logs', 'events']);

export const coverage = z.enum(['exact', 'aggregate', 'lower-bound']);

const verb = z.enum(['create', 'update', 'patch', 'delete', 'deletecollection']);
export type Verb = z.infer<typeof verb>;

/** An object as a request's URL names it. */
export const address = z.object({
  /** `pods` or `deployments.apps`. */
  resource: z.string(),
  namespace: z.string().optional(),
  /** Absent when a create with `generateName` failed before it had a name. */
  name: z.string().optional(),
});
export type Address = z.infer<typeof address>;

/** The API server's kinds of 409, told apart by their messages. */
const conflictCase = z.enum(['stale-version', 'precondition', 'apply', 'exists', 'being-deleted', 'other']);
export type ConflictCase = z.infer<typeof conflictCase>;

const rejection = z.object({
  /** The Status reason: `Conflict`, `AlreadyExists`, `Invalid`, `Forbidden` and so on. */
  reason: z.string(),
  message: z.string(),
  /** Set on a 409. */
  case: conflictCase.optional(),
  /** On a 409, the object that conflicted, where that is not the one written: a quota, for a Pod's create. */
  contended: address.optional(),
});
export type Rejection = z.infer<typeof rejection>;

/**
 * One finished write request, accepted or not. Reads and dry runs are not recorded, and bodies never are. Logs and
 * Events show only 409s, and name only the object that conflicted, which is then used as the address.
 */
export const write = address.extend({
  source: sourceName.exclude(['metrics']),
  /** The Audit-Id, which is the same in the tap and in the audit log. */
  id: z.string().optional(),
  /** When the request began, in epoch milliseconds. The entry's `at` is when it ended. */
  startedAt: epochMs.optional(),
  user: z.string().optional(),
  /** The User-Agent. */
  agent: z.string().optional(),
  verb: verb.optional(),
  subresource: z.string().optional(),
  code: z.number(),
  /** Set when `code` is 400 or more. */
  rejection: rejection.optional(),
  /** The resourceVersion that the client sent. */
  sentVersion: z.string().optional(),
  /** The resourceVersion in the reply. */
  storedVersion: z.string().optional(),
  /** True when the write is known to have been accepted and to have changed nothing. */
  noop: z.boolean().optional(),
  /** From a log line with no time, year or zone, so that `at` is a guess. */
  untimed: z.boolean().optional(),
  /** The evidence gives it no time at all, so `at` only keeps it in order. */
  undated: z.boolean().optional(),
  /** From a saved Event that recurred: it stands for `count` 409s, the first of them `overMs` before the last. */
  repeats: z.object({count: z.int().positive(), overMs: z.number()}).optional(),
  /** From a log line: the name of the object that the controller was reconciling. */
  reconciling: z.string().optional(),
  generateName: z.string().optional(),
  /** The UIDs in the body's ownerReferences. */
  owners: z.array(z.string()).optional(),
});
export type Write = z.infer<typeof write>;
