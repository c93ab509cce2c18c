import type {EntryOf, CoverageNote} from '../model/entry.js';
import type {Change} from './change.js';
import type {Assessment} from './end-state/assessment.js';
import type {NormalisedObject} from './end-state/normalise.js';
import type {Assertion} from './expect/assertion.js';
import type {Finding, Severity} from '../model/report.js';
import type {Tree} from './tree.js';
import type {ObjectStore} from './object-store.js';
import type {Attempt} from './writes/attempt.js';
import type {Writes} from './writes/writes.js';

/** A finding as a rule reports it, before drafts with one cause are merged. */
export type FindingDraft = Omit<Finding, 'rule' | 'severity' | 'replay' | 'allowed'> & {
  tree?: Tree;
  /** For a finding that is about no one tree: the trial whose plan replays it. */
  replayedBy?: Tree;
  /** Overrides the rule's severity. */
  severity?: Severity;
  /** Drafts of one rule with the same key have one cause, and become one finding. Defaults to the object and path. */
  key?: string;
  /**
   * What went wrong, comparable across rules. If fresh objects sometimes show the same symptom, it is reported as
   * nondeterministic.
   */
  symptom?: string;
};

type Drafts = Iterable<FindingDraft> | void;

export interface Check {
  tree: Tree;
  entry: EntryOf<'check'>;
  assessment: Assessment;
  /** The objects of a fresh one with the same spec, if the check compares with that. */
  wanted?: NormalisedObject[];
}

/** One run's instance of a rule. Keep state in WeakMaps keyed by Tree or Member, so that it goes when they do. */
export interface Observer {
  /** The store does not hold this entry yet, so the trees are still as they were until now. */
  beforeObject?(entry: EntryOf<'object'>): void;
  onChange?(change: Change): Drafts;
  onWrite?(attempt: Attempt): Drafts;
  onStep?(tree: Tree, step: EntryOf<'step'>): void;
  onCheck?(check: Check): Drafts;
  /** The trial or the watch is over. */
  onClose?(tree: Tree, at: number): Drafts;
  /** A generated value was dropped because its fresh object was unusable. The tree's other findings are gone. */
  onValueDropped?(tree: Tree): Drafts;
  onController?(event: EntryOf<'controller'>): Drafts;
  /** The last exit has been traced to one value. */
  onCrashCause?(entry: EntryOf<'crash-cause'>): Drafts;
  onField?(entry: EntryOf<'field'>): Drafts;
  onPodCall?(call: EntryOf<'pod-call'>): void;
  /** The trial does not count, and its findings are gone. */
  onDismissed?(tree: Tree): void;
  /** A watch was down, so the objects seen during that time may have been out of date. */
  onOutage?(outage: EntryOf<'gap' | 'resumed'>): void;
  /** In a watch: what is going wrong at this moment. It must change nothing, since it is called on the wall clock. */
  ongoing?(tree: Tree, now: number): Drafts;
  /** Whether the rule needs the tree to be observed for longer. It must change nothing, since a replay never calls it. */
  waitsFor?(tree: Tree, now: number): boolean;
  /** Whether the trial has a finding that its remaining steps could only obscure. */
  hasFailed?(tree: Tree): boolean;
  /** Whether the rule can judge the closed trial only once its steps have been taken with no fault. */
  needsControls?(tree: Tree): boolean;
  /** At the end of the run: what the rule could not check. */
  limits?(): Iterable<Omit<CoverageNote, 'type'>>;
  /** At the end of a watch: why the rule can neither fail nor pass this tree. */
  doubtOf?(tree: Tree): string | undefined;
}

/** What `explain` prints and docs/rules.md shows. Backticks mark code. */
export interface RuleExplanation {
  /** One short line, for the list of rules. */
  summary: string;
  meaning: string;
  causes: string[];
  fix: string;
  /** The rule is an error, but reports its milder cases as warnings. */
  alsoWarns?: boolean;
}

export interface RuleDescription {
  id: string;
  severity: Severity;
  explanation: RuleExplanation;
}

/** Stress trials, object states, write requests, a controller that the tool started, the user's `expect`, or an upgrade. */
export type Need = 'trials' | 'objects' | 'writes' | 'controller' | 'assertions' | 'upgrade';

export interface Rule extends RuleDescription {
  /** What a run must have for the rule to check anything. Without it, JUnit shows the rule as skipped. */
  needs: Need[];
  /** Rules whose finding in the same tree would be the cause of this one's, which is then left out. */
  yieldsTo?: string[];
  /** `compile` is passed in so that listing the rules, as `--help` does, need not load the CEL library. */
  observe(store: ObjectStore, writes: Writes, compile: (expression: string) => Assertion): Observer;
}
