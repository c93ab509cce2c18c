import {z} from 'zod';
import {planOutline} from './plan-outline.js';
import {address} from './write.js';

/**
 * `reference`: a fresh object, never updated. `survey`: shows how the controller behaves. `canary`: a probe object,
 * which shows that the controller is keeping up. `scenario`: tests the controller. `shrink`: looks for fewer steps that
 * give a known failure. `control`: takes another trial's steps with no fault.
 */
const purpose = z.enum(['reference', 'survey', 'canary', 'scenario', 'shrink', 'control']);
export type Purpose = z.infer<typeof purpose>;

/** A scenario that the run means to cover or, with `skipped`, one that it can't. */
const scenarioPlanned = z.object({
  type: z.literal('scenario'),
  name: z.string(),
  skipped: z.string().optional(),
  /** The user asked for it by name, so the run can't pass without it. */
  requested: z.boolean().optional(),
  /** All its trials belong to other shards. */
  elsewhere: z.boolean().optional(),
});
export type ScenarioPlanned = z.infer<typeof scenarioPlanned>;

/** The result for a field that the user named, or that the tool found in the schema. */
export const fieldTried = z.object({
  type: z.literal('field'),
  /** As `--vary` names it. */
  field: z.string(),
  outcome: z.enum(['varied', 'no-effect', 'left-out']),
  /** As text to show. A Secret's values are redacted. */
  values: z.array(z.string()),
  /** Why it was left out. A field can have one result for the values that were used, and more for those that weren't. */
  reason: z.string().optional(),
  /** For a field with no effect: an open trial whose target has its last value. */
  trial: z.string().optional(),
});
export type FieldTried = z.infer<typeof fieldTried>;

/** How many of a target's fields were tried. A map, a list of scalars and an embedded Kubernetes type each count as one. */
export const fieldCounts = z.object({
  type: z.literal('field-counts'),
  target: z.string(),
  inSchema: z.int(),
  tried: z.int().describe('Those for which a generated value was put to the server.'),
  updated: z.int().describe('Those with which an object was updated, and compared with fresh ones.'),
});

/** The controller's last exit came with only this spec under way, which has one generated value. */
const crashCause = z.object({type: z.literal('crash-cause'), spec: z.string()});

const trialStarted = z.object({
  type: z.literal('trial'),
  /** Its id, which is also the `tree` of its objects. */
  trial: z.string(),
  purpose,
  scenario: z.string().optional(),
  /** Maps text that differs in every trial, such as its namespace, to the placeholder that replaces it in comparisons. */
  aliases: z.record(z.string(), z.string()),
  /** The plan that replays it. */
  plan: planOutline.optional(),
});
export type TrialStarted = z.infer<typeof trialStarted>;

/** Recorded just before the tool acts. Waits are not recorded as steps. */
const stepTaken = z.object({
  type: z.literal('step'),
  trial: z.string(),
  action: z.string(),
  text: z.string(),
  /** It injects a fault, so the 409s that follow are counted as provoked. */
  fault: z.boolean().optional(),
});

/** The result of a trial's fault. If it had no effect, the trial tested nothing. */
const faultEnded = z.object({
  type: z.literal('fault'),
  trial: z.string(),
  fault: z.string(),
  /** How many events, writes or restarts it affected. */
  effects: z.number(),
});

/**
 * A read of the controller's that a fault failed, or the retry that was let through. A watch counts as failed from when
 * its events are dropped. No other read is recorded.
 */
const readSeen = address.extend({
  type: z.literal('read'),
  trial: z.string(),
  verb: z.enum(['get', 'list', 'watch']),
  /** Absent for the retry. */
  code: z.number().optional(),
  /** Set if the controller did not watch again, for this long. */
  waitedMs: z.number().optional(),
});
export type ReadSeen = z.infer<typeof readSeen>;

/** The controller ran a command in one of the trial's Pods, or tried to connect to one. */
const podCalled = z.object({type: z.literal('pod-call'), trial: z.string()});

/** The failure of `trial` was reduced to the steps of the trial `to`. The trials in `repeats` ran those steps again. */
const failureShrunk = z.object({
  type: z.literal('shrunk'),
  trial: z.string(),
  to: z.string(),
  repeats: z.array(z.string()),
});

/** A child that the tool deleted or, with `path`, edited. */
const drift = z.object({
  /** `Kind name`, or `Kind *` for a generated name. */
  child: z.string(),
  path: z.string().optional(),
  /** The last thing that the tool tried to make the controller repair it. */
  after: z.enum(['wait', 'poke', 'restart']),
});
export type Drift = z.infer<typeof drift>;

/** Tells the judge to keep the trial's objects as they are now, for later checks to compare with. */
const snapshotTaken = z.object({type: z.literal('snapshot'), trial: z.string(), id: z.number()});

/** The state that the trial's objects should be in. */
const expectation = z.discriminatedUnion('state', [
  z.object({
    /** The target's status is current. */
    state: z.literal('healthy'),
    /** Fresh objects with the same spec have become healthy. */
    othersHealthy: z.boolean().optional(),
    /** The controller may have nothing to do for this spec. */
    noOutput: z.boolean().optional(),
  }),
  z.object({
    /** Healthy, and equal to the snapshots of fresh objects. */
    state: z.literal('fresh'),
    references: z.array(z.number()),
    /** Each is a list of snapshots of one object after successive updates. */
    walks: z.array(z.array(z.number())),
    drift: drift.optional(),
    /** The references are the first objects of a newly started controller, and this one came after other specs. */
    ofNewProcess: z.boolean().optional(),
  }),
  z.object({
    /** The target is deleted, and so is everything that was created for it. */
    state: z.literal('gone'),
    /** The `Kind name` of each object that may stay, because it is created for the inputs even with no target. */
    spared: z.array(z.string()),
    collectsGarbage: z.boolean(),
  }),
]);
export type Expectation = z.infer<typeof expectation>;

/** The wait for an expectation is over: it was met, or time ran out. */
const checkMade = z.object({
  type: z.literal('check'),
  trial: z.string(),
  expected: expectation,
  waitedMs: z.number(),
  /** The objects had not changed for the quiet period, or no quiet period was needed. */
  rested: z.boolean(),
  /** It missed the timeout, and was first met this long after the last step. */
  lateMs: z.number().optional(),
});
export type CheckMade = z.infer<typeof checkMade>;

/** Nothing in the trial is judged after this. */
const trialEnded = z.object({
  type: z.literal('trial-end'),
  trial: z.string(),
  /** Why it tested nothing. */
  skipped: z.string().optional(),
  /** It was skipped because time ran out or the cluster lacks something. Its scenario needs another trial to pass. */
  unmet: z.boolean().optional(),
  /** What happened in it was not the controller's fault, so nothing in it is a finding. */
  excused: z.boolean().optional(),
  /** It was skipped because of its one generated value, as a fresh object can be. */
  dropsValue: z.boolean().optional(),
  /** Why it could not be finished. */
  abandoned: z.string().optional(),
});
export type TrialEnded = z.infer<typeof trialEnded>;

export const trialEvent = z.discriminatedUnion('type', [
  scenarioPlanned,
  fieldTried,
  fieldCounts,
  crashCause,
  trialStarted,
  stepTaken,
  faultEnded,
  readSeen,
  podCalled,
  failureShrunk,
  snapshotTaken,
  checkMade,
  trialEnded,
]);
