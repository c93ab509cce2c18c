import type {ChangeClass, FieldChange} from './diff.js';
import type {Role} from './entry.js';
import type {ObjectRef} from './object.js';
import type {Burst, Episode, Finding} from './report.js';
import type {Address, Verb, Write} from './write.js';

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
  /** The object's deletion has begun. */
  terminating?: boolean;
}

/** Comes when the burst is over. */
export interface BurstNotice extends Base, Burst {
  type: 'burst';
}

/** Why a write got a 409, and which write won. */
export type Explanation = Pick<Episode, 'cause' | 'certainty' | 'winner'>;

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
  /** May be updated in place shortly afterwards, since the write that won may be seen later than the one that lost. */
  explanation?: Explanation;
}

interface ConvergedNotice extends Base {
  type: 'converged';
  object: ObjectRef;
  generation?: number;
  /** From the last input to the last change that it caused. Absent if the object had already settled. */
  tookMs?: number;
}

interface GapNotice extends Base {
  type: 'gap';
  resource: string;
  since: number;
  reason: string;
}

/** In a watch: a fight, a loop or a stuck write, as soon as it is seen and when it stops. The report may differ. */
export interface ProblemNotice extends Base, Pick<Finding, 'rule' | 'severity' | 'object' | 'message' | 'details'> {
  type: 'problem';
  event: 'began' | 'stopped';
  clients: string[];
}

/** What the judge reports while entries arrive. Each is a line of the live log. */
export type Notice = ChangeNotice | BurstNotice | ConflictNotice | ConvergedNotice | GapNotice | ProblemNotice;
