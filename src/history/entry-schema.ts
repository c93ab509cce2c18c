import {z} from 'zod';
import {LIMITS} from '../limits.js';
import type {Entry} from './entry.js';
import {isDeeperThan} from './nesting.js';

/** The range of a Date. */
const time = z.number().min(-8.64e15).max(8.64e15);
const text = z.string();
const texts = z.array(text);
const textMap = z.record(text, text);
const [maybeText, maybeNumber, flag] = [text.optional(), z.number().optional(), z.boolean().optional()];

const fieldRules = z.array(z.object({kind: maybeText, name: maybeText, path: text}));
const settings = z.object({
  timeoutMs: z.number(),
  quietMs: z.number(),
  policy: z.object({allow: texts, failOn: texts, strict: flag, maxConflicts: maybeNumber}).partial().optional(),
  intent: z
    .object({ignore: fieldRules, creationOnly: fieldRules, enforced: fieldRules, retained: texts, readyCondition: text})
    .partial()
    .optional(),
});

const metadata = z.object({
  name: text,
  generateName: maybeText,
  namespace: maybeText,
  uid: maybeText,
  resourceVersion: maybeText,
  generation: maybeNumber,
  deletionTimestamp: maybeText,
  labels: textMap.optional(),
  annotations: textMap.optional(),
  finalizers: texts.optional(),
  ownerReferences: z
    .array(z.object({apiVersion: text, kind: text, name: text, uid: text, controller: flag}))
    .optional(),
  managedFields: z
    .array(z.object({manager: text, operation: text, subresource: text, time: text}).partial())
    .optional(),
});

const address = z.object({resource: text, namespace: maybeText, name: maybeText});
const write = address.extend({
  source: z.enum(['tap', 'audit', 'logs', 'events']),
  id: maybeText,
  startedAt: time.optional(),
  user: maybeText,
  agent: maybeText,
  verb: z.enum(['create', 'update', 'patch', 'delete', 'deletecollection']).optional(),
  subresource: maybeText,
  code: z.number(),
  rejection: z
    .object({
      reason: text,
      message: text,
      case: z.enum(['stale-version', 'precondition', 'apply', 'exists', 'being-deleted', 'other']).optional(),
      contended: address.optional(),
    })
    .optional(),
  sentVersion: maybeText,
  storedVersion: maybeText,
  noop: flag,
  untimed: flag,
  generateName: maybeText,
  owners: texts.optional(),
  tree: maybeText,
  background: flag,
});

const expectation = z.discriminatedUnion('state', [
  z.object({state: z.literal('healthy')}),
  z.object({
    state: z.literal('fresh'),
    references: z.array(z.number()),
    walks: z.array(z.array(z.number())),
    drift: z.object({child: text, path: maybeText, after: z.enum(['wait', 'poke', 'restart'])}).optional(),
  }),
  z.object({state: z.literal('gone'), spared: texts, collectsGarbage: z.boolean()}),
]);

type FieldsOf<Type> = Omit<Extract<Entry, {type: Type}>, 'type' | 'seq' | 'at'>;

const FIELDS: {[Type in Entry['type']]: z.ZodType<FieldsOf<Type>>} = {
  run: z.object({
    command: z.enum(['watch', 'stress', 'check']),
    subject: text,
    settings,
    replay: texts.optional(),
    seed: maybeNumber,
    shard: z.object({index: z.int(), count: z.int().max(LIMITS.shards), plan: text}).optional(),
  }),
  source: z.object({
    name: z.enum(['tap', 'audit', 'metrics', 'logs', 'events']),
    coverage: z.enum(['exact', 'aggregate', 'lower-bound']),
    detail: maybeText,
    unavailable: maybeText,
  }),
  object: z
    .object({
      event: z.enum(['listed', 'added', 'modified', 'deleted', 'released']),
      resource: text,
      role: z.enum(['target', 'input', 'child']),
      tree: maybeText,
      object: z.object({apiVersion: text, kind: text, metadata}),
      since: time.optional(),
    })
    .refine(({role, tree}) => role === 'input' || tree !== undefined),
  write: write.refine(({code, rejection}) => code < 400 || rejection !== undefined),
  metrics: z.object({
    rises: z.array(z.object({resource: text, subresource: maybeText, verb: text, count: z.number()})),
  }),
  gap: z.object({resource: text, since: time, reason: text, open: flag, scope: maybeText}),
  resumed: z.object({resource: text, since: time, scope: maybeText}),
  controller: z.object({
    event: z.enum(['started', 'stopped', 'exited']),
    how: maybeText,
    output: texts.optional(),
    scope: maybeText,
  }),
  limit: z.object({message: text, inconclusive: flag, undercounts: flag}),
  scenario: z.object({name: text, skipped: maybeText, requested: flag, elsewhere: flag}),
  field: z.object({
    field: text,
    outcome: z.enum(['varied', 'no-effect', 'left-out']),
    values: texts,
    reason: maybeText,
  }),
  trial: z.object({
    trial: text,
    purpose: z.enum(['reference', 'survey', 'canary', 'scenario', 'shrink']),
    scenario: maybeText,
    aliases: textMap,
  }),
  step: z.object({trial: text, action: text, text, fault: flag}),
  fault: z.object({trial: text, fault: text, effects: z.number()}),
  shrunk: z.object({trial: text, to: text, repeats: texts}),
  snapshot: z.object({trial: text, id: z.number()}),
  check: z.object({trial: text, expected: expectation, waitedMs: z.number(), rested: z.boolean()}),
  'trial-end': z.object({trial: text, skipped: maybeText, abandoned: maybeText}),
  end: z.object({reason: z.enum(['finished', 'interrupted'])}),
};

const stamped = z.object({seq: z.int().positive(), at: time, type: z.enum(Object.keys(FIELDS) as [Entry['type']])});

/** Whether a value from a recording has every field that its type needs, and none of the wrong type. Others may be there. */
export function isEntry(value: unknown): value is Entry {
  const {data} = stamped.safeParse(value);
  return data !== undefined && !isDeeperThan(LIMITS.nesting, value) && FIELDS[data.type].safeParse(value).success;
}
