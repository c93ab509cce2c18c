/**
 * `reference`: a fresh object, never updated. `survey`: shows how the controller behaves. `canary`: shows that it is
 * keeping up. `scenario`: puts it to the test. `shrink`: looks for a shorter way to a known failure.
 */
export type Purpose = 'reference' | 'survey' | 'canary' | 'scenario' | 'shrink';

/** The scenarios that the run means to cover. With `skipped`, one that it can't. */
export interface ScenarioPlanned {
  type: 'scenario';
  name: string;
  skipped?: string;
  /** The user asked for it by name, so the run can't pass without it. */
  requested?: boolean;
  /** Its trials all fell to other shards. */
  elsewhere?: boolean;
}

/** What became of a field that the user named, or that the tool found in the schema. */
export interface FieldTried {
  type: 'field';
  /** As `--vary` names it. */
  field: string;
  outcome: 'varied' | 'no-effect' | 'left-out';
  /** As they are shown, a Secret's redacted. */
  values: string[];
  /** Why it was left out. A field can have one result for the values that were used, and more for those that weren't. */
  reason?: string;
}

export interface TrialStarted {
  type: 'trial';
  /** The `tree` of its objects. */
  trial: string;
  purpose: Purpose;
  scenario?: string;
  /** Text that is this trial's own, such as its namespace, with the placeholder that stands for it in comparisons. */
  aliases: Record<string, string>;
}

/** Recorded just before the tool acts. Waiting is not a step. */
export interface StepTaken {
  type: 'step';
  trial: string;
  action: string;
  text: string;
  /** It injects a fault, so the 409s that follow are provoked. */
  fault?: boolean;
}

/** What came of a trial's fault. With no effect, the trial tested nothing. */
export interface FaultEnded {
  type: 'fault';
  trial: string;
  fault: string;
  /** How many events, writes or restarts it struck. */
  effects: number;
}

/** The failure of `trial` was cut down to the steps of `to`, which `repeats` then tried again. */
export interface FailureShrunk {
  type: 'shrunk';
  trial: string;
  to: string;
  repeats: string[];
}

/** A child that the tool deleted or, with `path`, edited. */
export interface Drift {
  /** `Kind name`, or `Kind *` for a generated name. */
  child: string;
  path?: string;
  /** The last thing tried, to have it repaired. */
  after: 'wait' | 'poke' | 'restart';
}

/** Keeps the trial's objects as they are now, for checks to cite. */
export interface SnapshotTaken {
  type: 'snapshot';
  trial: string;
  id: number;
}

/** What the trial's objects should be like. */
export type Expectation =
  /** The target's status is current. */
  | {state: 'healthy'}
  /** Healthy, and like the snapshots of fresh objects. Each walk is snapshots of one object after successive updates. */
  | {state: 'fresh'; references: number[]; walks: number[][]; drift?: Drift}
  /** The target is gone, with all that was made for it. `spared` are the `Kind name`s that the inputs alone bring. */
  | {state: 'gone'; spared: string[]; collectsGarbage: boolean};

/** The wait for an expectation is over: it held, or time ran out. */
export interface CheckMade {
  type: 'check';
  trial: string;
  expected: Expectation;
  waitedMs: number;
  /** The objects had been left alone for the quiet period, or didn't need to be. */
  rested: boolean;
}

/** Nothing in the trial is judged after this. */
export interface TrialEnded {
  type: 'trial-end';
  trial: string;
  /** Why it tested nothing. */
  skipped?: string;
  /** Why it could not be finished. */
  abandoned?: string;
}

export type TrialEvent =
  | ScenarioPlanned
  | FieldTried
  | TrialStarted
  | StepTaken
  | FaultEnded
  | FailureShrunk
  | SnapshotTaken
  | CheckMade
  | TrialEnded;
