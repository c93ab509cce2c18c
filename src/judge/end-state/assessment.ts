import type {IgnoredField} from '../../model/report.js';
import type {Status} from '../status-type.js';
import type {Member} from '../tree.js';
import type {Difference} from './compare.js';
import type {StuckRollback} from './stuck-rollback.js';

/** How a trial's objects compare with what is expected of them. */
export interface Assessment {
  holds: boolean;
  /** An object whose status says that work remains. */
  unfinished?: {member: Member; status: Status};
  /** The likeliest cause first. */
  differences: Difference[];
  masks: IgnoredField[];
  residue: string[];
  /** After a drift, the differences in that child. They replace `differences`. */
  unrepaired?: Difference[];
  /** Kubernetes keeps a StatefulSet from recovering. It replaces `differences`. */
  stuckRollback?: StuckRollback;
  /** After a deletion, what should have gone. */
  leftovers?: Member[];
  /** After a deletion, the remaining children that seem to be shared by every object of the kind. */
  shared?: Member[];
  /** Why the trial shows nothing about the controller. */
  skipReason?: string;
  /** The trial is skipped, but a pass still needs what it should have shown. */
  unmet?: boolean;
  /** Why the expectation can't be judged. */
  doubt?: string;
}
