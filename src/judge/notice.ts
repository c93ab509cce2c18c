import type {ChangeClass, FieldChange} from '../history/diff.js';
import type {Role} from '../history/entry.js';
import type {ObjectRef} from '../history/object.js';
import type {Address, Verb, Write} from '../history/write.js';
import type {Explanation} from './writes/cause.js';

interface Base {
  /** The entry that prompted it. */
  seq: number;
  at: number;
}

export interface ChangeNotice extends Base {
  type: 'change';
  event: 'added' | 'modified' | 'deleted';
  object: ObjectRef;
  role: Role;
  generation?: number;
  /** For `modified`. */
  class?: ChangeClass;
  diff: FieldChange[];
  /** The likely writer: a field manager's name. */
  writer?: string;
  /** The change is part of a burst, whose summary will follow. */
  inBurst: boolean;
}

export interface Burst {
  object: ObjectRef;
  startedAt: number;
  durationMs: number;
  changes: number;
  perSecond: number;
  writers: string[];
  classes: Partial<Record<ChangeClass, number>>;
  /** How many generations the burst made, where the object has them. */
  generations?: number;
  /** How many of those observedGeneration never showed. Skipping is correct. */
  generationsSkipped?: number;
  /** From the burst's last input to convergence, if that was seen. */
  settledMs?: number;
}

/** Comes when the burst is over. */
export interface BurstNotice extends Base, Burst {
  type: 'burst';
}

/** One 409, however many sources saw it. */
export interface ConflictNotice extends Base {
  type: 'conflict';
  reason: 'Conflict' | 'AlreadyExists';
  source: Write['source'];
  client: string;
  verb?: Verb;
  written: Address;
  subresource?: string;
  contended: Address;
  message: string;
  /** Revised in place for a moment after, since the write that won may be seen later than the one that it beat. */
  explanation?: Explanation;
}

export interface ConvergedNotice extends Base {
  type: 'converged';
  object: ObjectRef;
  generation?: number;
  /** From the last input to the last change that it caused. Absent if the object was already at rest. */
  tookMs?: number;
}

export interface GapNotice extends Base {
  type: 'gap';
  resource: string;
  since: number;
  reason: string;
}

/** What the judge makes of entries as they come: the lines of the live log. */
export type Notice = ChangeNotice | BurstNotice | ConflictNotice | ConvergedNotice | GapNotice;
