import type {EntryOf} from '../history/entry.js';
import type {Change} from './change.js';
import type {Assessment} from './end-state/assess.js';
import type {Finding, Severity} from './report.js';
import type {Tree} from './tree.js';
import type {World} from './world.js';
import type {Attempt} from './writes/attempt.js';
import type {Writes} from './writes/writes.js';

/** A finding as a rule gives it. */
export type Charge = Omit<Finding, 'rule' | 'severity' | 'scenarios' | 'steps' | 'replay' | 'allowed'> & {
  tree?: Tree;
  /** Where it is not the rule's own. */
  severity?: Severity;
  /** Charges of one rule with the same key have one cause, and make one finding. By default, the object and path. */
  key?: string;
};

type Charges = Iterable<Charge> | void;

export interface Check {
  tree: Tree;
  entry: EntryOf<'check'>;
  assessment: Assessment;
}

/** One run's instance of a rule. Keep state in WeakMaps keyed by Tree or Member, so that it goes when they do. */
export interface Observer {
  onChange?(change: Change): Charges;
  onWrite?(attempt: Attempt): Charges;
  onCheck?(check: Check): Charges;
  /** The trial or the watch is over. */
  onClose?(tree: Tree, at: number): Charges;
  onController?(event: EntryOf<'controller'>): Charges;
  /** At the end of a watch: why the rule can neither charge this tree nor clear it. */
  doubtOf?(tree: Tree): string | undefined;
}

export interface Rule {
  id: string;
  severity: Severity;
  /** Rules whose finding in the same tree would be the cause of this one's, which is then left out. */
  yieldsTo?: string[];
  observe(world: World, writes: Writes): Observer;
}
