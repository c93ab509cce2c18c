import {z} from 'zod';
import type {Json} from '../history/object.js';
import type {Report} from '../judge/report.js';

const text = z.string();
const lines = z.array(text);
const count = z.int().min(0);
const seen = count.nullable().describe('null where no source could see them.');
const moment = z.number().describe('Epoch milliseconds.');
const evidence = z.array(z.int()).describe('The seq of the entries in the recording that show it.');
const verdict = z.enum(['pass', 'fail', 'inconclusive']);
const value = z.unknown() as z.ZodType<Json>;
const object = z.object({kind: text, namespace: text.optional(), name: text});
const address = z.object({resource: text, namespace: text.optional(), name: text.optional()});
const fieldRules = z.array(z.object({kind: text.optional(), name: text.optional(), path: text}));

const finding = z.object({
  rule: text,
  severity: z.enum(['error', 'warning']),
  object,
  message: text,
  path: text.optional(),
  expected: value.optional(),
  actual: value.optional(),
  details: lines.optional(),
  advice: text.optional(),
  evidence,
  scenarios: lines.optional(),
  steps: lines.optional().describe('The steps of the shortest trial that showed it.'),
  replay: text.optional().describe('A command line, quoted for a POSIX shell.'),
  reproduced: z.object({failed: count, tries: count}).optional(),
  declaration: z
    .object({ignore: fieldRules, creationOnly: fieldRules, enforced: fieldRules, retained: lines, readyCondition: text})
    .partial()
    .optional()
    .describe('What to add under intent in reconcile.yaml, if the controller means to do this.'),
  allowed: z.boolean().optional().describe('--allow kept it from failing the run.'),
});

const scenario = z.object({
  name: text,
  verdict: z.enum([...verdict.options, 'skipped']),
  trials: count,
  faults: z.object({injected: count, tookEffect: count}).optional(),
  reason: text.optional(),
});

const episode = z.object({
  client: text,
  user: text.optional(),
  agent: text.optional(),
  object: address.describe('The contended object.'),
  subresource: text.optional(),
  reason: z.enum(['Conflict', 'AlreadyExists']),
  count,
  startedAt: moment,
  endedAt: moment,
  cause: z.enum(['stale-cache', 'rival-writer', 'quota', 'field-ownership', 'being-deleted', 'uid-changed', 'unknown']),
  certainty: z.enum(['known', 'inferred']),
  winner: z.object({client: text, verb: text.optional(), at: moment.optional(), seq: z.int().optional()}).optional(),
  failed: z.array(address).optional().describe('Requests that failed, where they were for other objects.'),
  outcome: z.enum(['recovered', 'superseded', 'stuck', 'open']),
  summary: text,
  evidence,
});

const burst = z.object({
  object,
  startedAt: moment,
  durationMs: z.number(),
  changes: count,
  perSecond: z.number(),
  writers: lines,
  classes: z.object({spec: count, data: count, status: count, 'metadata-only': count}).partial(),
  generations: z.int().optional(),
  generationsSkipped: z.int().optional(),
  settledMs: z.number().optional(),
});

const reportSchema = z.object({
  schemaVersion: z.literal(1),
  command: z.enum(['watch', 'stress', 'check']),
  subject: text,
  verdict,
  reasons: lines.describe('Why a pass is ruled out.'),
  durationMs: z.number(),
  seed: count.optional(),
  counts: z.object({
    changes: count,
    bursts: count,
    gaps: count,
    conflicts: seen,
    alreadyExists: seen,
    provoked: z.object({conflicts: count, alreadyExists: count}).optional().describe('409s under injected faults.'),
  }),
  sources: z.array(
    z.object({
      name: z.enum(['tap', 'audit', 'metrics', 'logs', 'events']),
      coverage: z.enum(['exact', 'aggregate', 'lower-bound']),
      detail: text.optional(),
      unavailable: text.optional(),
    }),
  ),
  scenarios: z.array(scenario),
  findings: z.array(finding),
  episodes: z.array(episode).describe('The 409s that one client got on one object, for one cause.'),
  contended: z.array(
    z.object({
      object: address,
      conflicts: count,
      alreadyExists: count,
      writers: z.array(z.object({client: text, writes: count})),
    }),
  ),
  writers: z.array(z.object({client: text, writes: count, rejected: count})),
  metrics: z
    .array(z.object({resource: text, subresource: text.optional(), verb: text, count: z.number()}))
    .describe("409s in the API server's metrics: cluster-wide, and never part of counts."),
  objects: z.array(
    z.object({
      object,
      role: z.enum(['target', 'input', 'child']),
      changes: count,
      bursts: count,
      conflicts: seen,
      alreadyExists: seen,
      state: text,
    }),
  ),
  bursts: z.array(burst),
  fields: z.array(
    z.object({
      field: text,
      outcome: z.enum(['varied', 'no-effect', 'left-out']),
      values: lines,
      reason: text.optional(),
    }),
  ),
  masks: z.array(z.object({object: text, path: text, reason: text})).describe('Fields left out of comparisons.'),
  residue: lines.describe('Harmless traces of the path taken.'),
  limits: lines.describe('What the verdict does not cover.'),
});

/** Types that differ only in an optional key are assignable to each other. Their shapes are not. */
type Shape<T> = Json extends T
  ? 'json'
  : T extends Array<infer Item>
    ? Array<Shape<Item>>
    : T extends object
      ? {[Key in keyof T]-?: [Shape<T[Key]>]}
      : T;
type Within<Wide, Narrow extends Wide> = Narrow;
type Described = Shape<z.infer<typeof reportSchema>>;

/** Stops compiling when Report and the schema differ at any depth. */
export type InStep = [Within<Described, Shape<Report>>, Within<Shape<Report>, Described>];

/** The published one is open, so that a new key breaks no reader. */
export function reportJsonSchema(keys: 'open' | 'closed' = 'open'): object {
  const io = keys === 'open' ? 'input' : 'output';
  return {title: 'kubectl-reconcile report', ...z.toJSONSchema(reportSchema, {target: 'draft-7', io})};
}
