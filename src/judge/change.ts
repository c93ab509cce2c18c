import type {ChangeClass, Edit} from '../model/diff.js';
import type {KubeObject} from '../model/object.js';
import type {Cosmetic} from './cosmetic.js';
import type {Member, Tree} from './tree.js';

/** An object entry, compared with the object's previous state. */
export interface Change {
  seq: number;
  at: number;
  /** Set if the event arrived late: the change happened at some time between this and `at`. */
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
  /**
   * An isolated timestamp update, a slow and steady repeat, or a field declared as ignored. It doesn't restart the
   * quiet period.
   */
  heartbeat: boolean;
}
