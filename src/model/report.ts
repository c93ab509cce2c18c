import {z} from 'zod';
import type {ChangeClass} from './diff.js';
import {command, metricsSeen, role, sourceOpened} from './entry.js';
import {intent} from './intent.js';
import {objectRef} from './object-schema.js';
import type {Json} from './object.js';
import {planOutline} from './plan-outline.js';
import {fieldCounts, fieldTried} from './trial.js';
import {address} from './write.js';

// What `describe` is given is published in schemas/report.schema.json.

const text = z.string();
const lines = z.array(text);
const count = z.int().min(0);
const countIfSeen = count.nullable().describe('null where no source could see them.');
const time = z.number().describe('Epoch milliseconds.');
const evidence = z.array(z.int()).describe('The seq of the entries in the recording that show it.');
const anyJson = z.unknown() as z.ZodType<Json>;

const verdict = z.enum(['pass', 'fail', 'inconclusive']);
export type Verdict = z.infer<typeof verdict>;

const severity = z.enum(['error', 'warning']);
export type Severity = z.infer<typeof severity>;

const finding = z.object({
  rule: text,
  severity,
  object: objectRef,
  clients: lines.optional().describe('For a fight, a loop or a stuck write: who makes the writes.'),
  /** What happened, in one sentence that names the field. */
  message: text,
  path: text.optional(),
  expected: anyJson.optional(),
  actual: anyJson.optional(),
  /** Further facts, a line each. */
  details: lines.optional(),
  /** The likely cause and what to change. */
  advice: text.optional(),
  evidence,
  /** Stress only: the scenarios that showed it. */
  scenarios: lines.optional(),
  /** Stress only. */
  steps: lines.optional().describe('The steps of the shortest trial that showed it.'),
  /** Stress only: runs the shortest trial that showed it again. */
  replay: text.optional().describe('A command line, quoted for a POSIX shell.'),
  /** Stress only. */
  plan: planOutline.optional().describe('That trial, as --plan takes it.'),
  /** Stress only. */
  planFile: text.optional().describe('Where --save-plans put it.'),
  /** Stress only: how many further tries of those steps failed in the same way. */
  reproduced: z.object({failed: count, tries: count}).optional(),
  declaration: intent
    .optional()
    .describe('What to add under intent in reconcile.yaml, if the controller means to do this.'),
  allowed: z.boolean().optional().describe('--allow kept it from failing the run.'),
});
export type Finding = z.infer<typeof finding>;

const scenarioResult = z.object({
  name: text,
  verdict: z.enum([...verdict.options, 'skipped']),
  trials: count,
  /** For a scenario that injects faults: in how many trials it did, and in how many they took effect. */
  faults: z.object({injected: count, tookEffect: count}).optional(),
  reason: text.optional(),
});
export type ScenarioResult = z.infer<typeof scenarioResult>;

/** One row of a watch's summary table. */
const objectSummary = z.object({
  object: objectRef,
  role,
  owner: objectRef.optional().describe('For a child: the object above it in the tree.'),
  changes: count,
  bursts: count,
  conflicts: countIfSeen,
  alreadyExists: countIfSeen,
  /** `converged`, `deleted`, `no status`, or what it is waiting for. */
  state: text,
});
export type ObjectSummary = z.infer<typeof objectSummary>;

/** A field left out of end-state comparisons. */
const mask = z.object({object: text, path: text, reason: text});
export type IgnoredField = z.infer<typeof mask>;

const fieldResult = fieldTried.omit({type: true, trial: true});
export type FieldResult = z.infer<typeof fieldResult>;

const cause = z.enum([
  'stale-cache',
  'rival-writer',
  'quota',
  'field-ownership',
  'being-deleted',
  'uid-changed',
  'unknown',
]);
export type Cause = z.infer<typeof cause>;

/** `superseded`: no retry was needed. `open`: the evidence ended too soon to tell. */
const outcome = z.enum(['recovered', 'superseded', 'stuck', 'open']);
export type Outcome = z.infer<typeof outcome>;

const period = {
  startedAt: time,
  endedAt: time,
  undated: z.boolean().optional().describe('The evidence gives no time, so startedAt and endedAt are 0.'),
  stillGoing: z.boolean().optional().describe("Whether it goes on at the end. Absent if that can't be told."),
};

/** The reconciles of one object that a controller logged as failed, with an error other than a 409. */
const failedReconciles = z.object({
  client: text,
  namespace: text.optional(),
  name: text.optional(),
  code: z.number().optional().describe("Absent if the error is not the API server's."),
  message: text.optional(),
  count,
  ...period,
});
export type FailedReconciles = z.infer<typeof failedReconciles>;

/** The 409s that one client got on one object and subresource, for one cause. */
const episode = z.object({
  /** A short name. `user` and `agent` are as the source gave them. */
  client: text,
  user: text.optional(),
  agent: text.optional(),
  object: address.describe('The contended object.'),
  subresource: text.optional(),
  reason: z.enum(['Conflict', 'AlreadyExists']),
  count,
  ...period,
  cause,
  certainty: z.enum(['known', 'inferred']),
  /** The write that won, the last time that one could be identified. For AlreadyExists, the create. */
  winner: z.object({client: text, verb: text.optional(), at: time.optional(), seq: z.int().optional()}).optional(),
  /** Only the first few. */
  failed: z.array(address).optional().describe('Requests that failed, where they were for other objects.'),
  outcome,
  /** What happened, whether it matters, and what to change. */
  summary: text,
  /** Only its first 409s. */
  evidence,
});
export type Episode = z.infer<typeof episode>;

const contendedObject = z.object({
  object: address,
  conflicts: count,
  alreadyExists: count,
  /** The clients that wrote to it successfully, the busiest first. */
  writers: z.array(z.object({client: text, writes: count})),
});
export type ContendedObject = z.infer<typeof contendedObject>;

const writer = z.object({
  client: text,
  writes: count,
  /** How many of them got a 409. */
  rejected: count,
});

/** Many changes to one object in quick succession. */
const burst = z.object({
  object: objectRef,
  startedAt: time,
  durationMs: z.number(),
  changes: count,
  perSecond: z.number(),
  writers: lines,
  classes: z
    .object({spec: count, data: count, status: count, 'metadata-only': count} satisfies Record<ChangeClass, unknown>)
    .partial(),
  /** How many generations the burst made, where the object has them. */
  generations: z.int().optional(),
  /** How many of those never appeared as observedGeneration. A correct controller may skip some. */
  generationsSkipped: z.int().optional(),
  /** From the burst's last input to convergence, if that was seen. */
  settledMs: z.number().optional(),
});
export type Burst = z.infer<typeof burst>;

export const report = z.object({
  schemaVersion: z.literal(1),
  command,
  subject: text,
  overview: z.boolean().optional().describe('A watch with no target, which looks only for what is wrong.'),
  verdict,
  /** The doubts, each with what to do about it. */
  reasons: lines.describe('Why a pass is ruled out.'),
  durationMs: z.number(),
  seed: count.optional(),
  counts: z.object({
    changes: count,
    bursts: count,
    gaps: count,
    /** This and `alreadyExists` never count the tool's own requests. */
    conflicts: countIfSeen,
    alreadyExists: countIfSeen,
    /** Stress only. These are not in `conflicts` and `alreadyExists`. */
    provoked: z.object({conflicts: count, alreadyExists: count}).optional().describe('409s under injected faults.'),
  }),
  sources: z.array(sourceOpened.omit({type: true, from: true, to: true})),
  scenarios: z.array(scenarioResult),
  findings: z.array(finding),
  /** Those that are stuck come first, then those still going, then those that may not have recovered. */
  episodes: z.array(episode).describe('The 409s that one client got on one object, for one cause.'),
  failedReconciles: z.array(failedReconciles).optional().describe('Other errors that a controller keeps logging.'),
  /** The objects with the most 409s. */
  contended: z.array(contendedObject),
  /** The clients with the most writes. */
  writers: z.array(writer),
  metrics: metricsSeen.shape.rises.describe(
    "409s in the API server's metrics: cluster-wide, and never part of counts.",
  ),
  /** Watch only. */
  objects: z.array(objectSummary),
  /** Only the largest, if there were very many. */
  bursts: z.array(burst),
  /** Stress only: the result for each field that was considered. */
  fields: z.array(fieldResult),
  fieldCounts: z
    .array(fieldCounts.omit({type: true}))
    .optional()
    .describe('For each target on which the scenario fields ran.'),
  /** Stress only. */
  masks: z.array(mask).describe('Fields left out of comparisons.'),
  /** Stress only: differences such as revision counters. */
  residue: lines.describe('Harmless traces of the path taken.'),
  /** The coverage notes. */
  limits: lines.describe('What the verdict does not cover.'),
});
export type Report = z.infer<typeof report>;
