import {z} from 'zod';
import {epochMs} from './epoch-ms.js';
import {handlerSeen, schemaSeen} from './kind-facts.js';
import {LIMITS} from './limits.js';
import {kubeObject} from './object-schema.js';
import {settings} from './settings-schema.js';
import {trialEvent} from './trial.js';
import {coverage, sourceName, write} from './write.js';

export const command = z.enum(['watch', 'stress', 'check']);

/** One of `count` runs that divide the trials of a stress run among them. `index` starts at 1. */
const shard = z.object({index: z.int(), count: z.int().max(LIMITS.shards)});
export type Shard = z.infer<typeof shard>;

/** The first entry of every history. */
const runStarted = z.object({
  type: z.literal('run'),
  command,
  /** What the user asked to look at, for messages: `deploy/web`. */
  subject: z.string(),
  settings,
  /** A watch with no target, which looks only for fights, loops and stuck writes. */
  overview: z.boolean().optional(),
  /** Stress only: the command line that repeats the run, without `--scenario`. */
  replay: z.array(z.string()).optional(),
  /** Stress only: the folder in which the findings' plans are saved. */
  plansDir: z.string().optional(),
  seed: z.number().optional(),
  /** `plan` is a digest of the fields, values and scenarios. It is the same in all the shards of one run. */
  shard: shard.extend({plan: z.string()}).optional(),
});
export type RunStarted = z.infer<typeof runStarted>;

/** A source of 409s was opened or, with `unavailable`, could not be read. */
export const sourceOpened = z.object({
  type: z.literal('source'),
  name: sourceName,
  coverage,
  /** The file or workload that is read. */
  detail: z.string().optional(),
  /** Why it cannot be read, and how to fix that. */
  unavailable: z.string().optional(),
  /** For a saved file: the first and last times in it. */
  from: epochMs.optional(),
  to: epochMs.optional(),
});
export type SourceOpened = z.infer<typeof sourceOpened>;

/** `target`: what the user named. `input`: what it reads (`--with`, other manifests). `child`: what a controller made. */
export const role = z.enum(['target', 'input', 'child']);
export type Role = z.infer<typeof role>;

const objectSeen = z
  .object({
    type: z.literal('object'),
    /** `listed`: it was there before the run. `released`: it still exists, but is no longer followed. */
    event: z.enum(['listed', 'added', 'modified', 'deleted', 'released']),
    /** `pods` or `deployments.apps`. */
    resource: z.string(),
    role,
    /**
     * Objects with the same `tree` are judged together. In a watch it is the UID of their target, and in stress the
     * trial's id. A watch's inputs have none, and count for every tree.
     */
    tree: z.string().optional(),
    /** With Secret values redacted. */
    object: kubeObject,
    /** In a watch: the event arrived late, and happened at any time after this. Its order among other kinds is unknown. */
    since: epochMs.optional(),
  })
  .refine(({role, tree}) => role === 'input' || tree !== undefined);
export type ObjectSeen = z.infer<typeof objectSeen>;

/** Changes to a resource between `since` and the entry's time may have been missed. */
const gap = z.object({
  type: z.literal('gap'),
  resource: z.string(),
  since: epochMs,
  reason: z.string(),
  /** The run ended before the watch came back, so the last state seen may be out of date. */
  open: z.boolean().optional(),
  /** Where several stress runs are merged, the prefix of the ids of this run's trials. */
  scope: z.string().optional(),
});
export type Gap = z.infer<typeof gap>;

/** The watch on a resource was down between `since` and the entry's time, and missed nothing. */
const resumed = z.object({
  type: z.literal('resumed'),
  resource: z.string(),
  since: epochMs,
  /** As for a gap. */
  scope: z.string().optional(),
});

const writeSeen = write
  .extend({
    type: z.literal('write'),
    /** The tree that the write affects, where that is known. */
    tree: z.string().optional(),
    /** It is kept only to explain other writes: a filter left it out, or it was before the run. It is not judged itself. */
    background: z.boolean().optional(),
  })
  .refine(({code, rejection}) => code < 400 || rejection !== undefined);
export type WriteSeen = z.infer<typeof writeSeen>;

/** A logged error, other than a 409, that ended a reconcile. */
const failedReconcile = z.object({
  type: z.literal('failed-reconcile'),
  agent: z.string().optional(),
  /** Of the object that was being reconciled. */
  namespace: z.string().optional(),
  name: z.string().optional(),
  /** These two are set if the error is the API server's. Any other may hold anything, so it is not recorded. */
  code: z.number().optional(),
  message: z.string().optional(),
  /** As for a write. */
  undated: z.boolean().optional(),
});
export type FailedReconcile = z.infer<typeof failedReconcile>;

/** In a watch: the latest Event of type Warning about a followed object. */
const warningSeen = z.object({
  type: z.literal('warning'),
  tree: z.string(),
  uid: z.string(),
  reason: z.string(),
  message: z.string(),
});

/** How much the API server's own counters of 409s have risen since the last such entry. They name no object or client. */
export const metricsSeen = z.object({
  type: z.literal('metrics'),
  rises: z.array(
    z.object({resource: z.string(), subresource: z.string().optional(), verb: z.string(), count: z.number()}),
  ),
});
export type MetricsSeen = z.infer<typeof metricsSeen>;

const controllerEvent = z.object({
  type: z.literal('controller'),
  /** `stopped`: by the tool. `exited`: by itself. */
  event: z.enum(['started', 'stopped', 'exited']),
  /** For `started`: it is the version to upgrade from. What it does, until the next start, is not judged. */
  isOld: z.boolean().optional(),
  /** For `exited`: `exit code 1` or `signal SIGSEGV`. */
  how: z.string().optional(),
  /** For `exited`: its last lines of output. */
  output: z.array(z.string()).optional(),
  /** For `exited`: the tap had just refused one of its writes, to an object that does not belong to the run. */
  wasRefused: z.boolean().optional(),
  /** As for a gap. */
  scope: z.string().optional(),
});
export type ControllerEvent = z.infer<typeof controllerEvent>;

/** Something that the run could not see or check. Recordings and reports call these `limit` and `limits`. */
const coverageNote = z.object({
  type: z.literal('limit'),
  message: z.string(),
  /** It is a doubt: it rules out a pass. */
  inconclusive: z.boolean().optional(),
  /** Some 409s may have been missed, so `--max-conflicts` can't be shown to hold. */
  undercounts: z.boolean().optional(),
  /** It is listed before the others, since a long list is truncated. */
  first: z.boolean().optional(),
});
export type CoverageNote = z.infer<typeof coverageNote>;

/** The last entry of a history. A history without it was cut off. */
const runEnded = z.object({type: z.literal('end'), reason: z.enum(['finished', 'interrupted'])});
export type RunEnded = z.infer<typeof runEnded>;

/** An entry before the history has given it a `seq` and a time. */
export const draft = z.discriminatedUnion('type', [
  runStarted,
  sourceOpened,
  objectSeen,
  gap,
  resumed,
  writeSeen,
  failedReconcile,
  warningSeen,
  metricsSeen,
  controllerEvent,
  coverageNote,
  schemaSeen,
  handlerSeen,
  ...trialEvent.options,
  runEnded,
]);
export type NewEntry = z.infer<typeof draft>;

export const stamp = z.object({
  /** The entry's position in the history, from 1. Findings cite it as evidence. */
  seq: z.int().positive(),
  /** Epoch milliseconds. */
  at: epochMs,
});

export type Entry = NewEntry & z.infer<typeof stamp>;
export type EntryOf<Type extends Entry['type']> = Extract<Entry, {type: Type}>;
