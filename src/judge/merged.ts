import type {Finding} from '../model/report.js';
import type {Tree} from './tree.js';

/** A finding, and the trees that showed it. */
export interface Merged {
  finding: Finding;
  trees: Tree[];
  /** The key that its drafts share, and the tree whose draft is shown. */
  key: string;
  clearest?: Tree;
}
