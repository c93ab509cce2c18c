import type {ChangeClass, Edit} from '../history/diff.js';
import type {KubeObject} from '../history/object.js';
import type {Cosmetic} from './cosmetic.js';
import type {Member, Tree} from './tree.js';

/** An object entry, read against what came before it. */
export interface Change {
  seq: number;
  at: number;
  /** Set if it was heard of late: it happened at any time from this to `at`. */
  since?: number;
  event: 'added' | 'modified' | 'deleted';
  tree: Tree;
  member: Member;
  /** Absent for `added`. */
  before?: KubeObject;
  after: KubeObject;
  /** Empty unless `modified`. */
  edits: Edit[];
  class?: ChangeClass;
  cosmetic?: Cosmetic;
  writer?: string;
  /** It came from outside: a user, the tool, or another system. All else is the controllers' output. */
  input: boolean;
  /** A lone touch of a timestamp, a slow and steady repeat, or a field declared as ignored. It doesn't disturb the quiet period. */
  heartbeat: boolean;
}
