export type SourceName = 'tap' | 'audit' | 'metrics' | 'logs' | 'events';
export type Coverage = 'exact' | 'aggregate' | 'lower-bound';
export type Verb = 'create' | 'update' | 'patch' | 'delete' | 'deletecollection';

/** An object as requests name it. */
export interface Address {
  /** `pods` or `deployments.apps`. */
  resource: string;
  namespace?: string;
  /** Absent when a create with `generateName` failed before it had a name. */
  name?: string;
}

/** The API server's kinds of 409, told apart by their messages. */
export type ConflictCase = 'stale-version' | 'precondition' | 'apply' | 'exists' | 'being-deleted' | 'other';

export interface Rejection {
  /** The Status reason: `Conflict`, `AlreadyExists`, `Invalid`, `Forbidden` and so on. */
  reason: string;
  message: string;
  /** Set on a 409. */
  case?: ConflictCase;
  /** On a 409, the object fought over where that is not the one written: a quota, for a Pod's create. */
  contended?: Address;
}

/**
 * One finished write request, accepted or not. Reads and dry runs are not recorded, and bodies never are. Logs and
 * Events show only 409s, and of those only the contended object, which is then the address.
 */
export interface Write extends Address {
  source: Exclude<SourceName, 'metrics'>;
  /** The Audit-Id, which is the same in the tap and in the audit log. */
  id?: string;
  /** When the request began, in epoch milliseconds. The entry's `at` is when it ended. */
  startedAt?: number;
  user?: string;
  /** The User-Agent. */
  agent?: string;
  verb?: Verb;
  subresource?: string;
  code: number;
  /** Set when `code` is 400 or more. */
  rejection?: Rejection;
  /** The resourceVersion that the client sent. */
  sentVersion?: string;
  /** The resourceVersion in the reply. */
  storedVersion?: string;
  /** True when the write is known to have been accepted and to have changed nothing. */
  noop?: boolean;
  /** From a log line with no time, year or zone, so that `at` is a guess. */
  untimed?: boolean;
  generateName?: string;
  /** The UIDs in the body's ownerReferences. */
  owners?: string[];
}
