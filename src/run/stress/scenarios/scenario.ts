import type {WatchedKind} from '../faults/fault.js';
import type {ReadSelector} from '../faults/read-selector.js';
import type {WriteSelector} from '../faults/write-selector.js';
import type {Random} from '../plans/random.js';
import {create, deleteTarget, endFaults, update, wait, type ChildEdit, type Step} from '../plans/step.js';
import type {Spec} from '../values/spec.js';
import type {Unstartable} from '../values/unstartable-specs.js';

/** A child that the controller should look after. */
export interface Child {
  /** `Kind name`, or `Kind *` for any with a generated name. */
  key: string;
  deletable: boolean;
  edits: ChildEdit[];
}

/** The step that brings a request. With neither `after` nor `onDeletion`, it is the creation. */
export interface Cause {
  /** The spec of the update that brings it. */
  after?: Spec;
  onDeletion?: boolean;
  /** The spec before that update or deletion, if it may not be the base. */
  from?: Spec;
}

/** A get or list that the controller makes every time. */
export interface KnownRead extends Cause {
  read: ReadSelector;
}

/** A write that the controller makes every time. */
export interface KnownWrite extends Cause {
  write: WriteSelector;
  /** Where it stands among the writes of its step. `before-recreation`: it deletes an object that is then made again. */
  place: 'before-recreation' | 'before-more' | 'last' | 'no-change';
  /** A rival can get in its way only if it has a resourceVersion, or creates a fixed name. */
  canConflict: boolean;
}

/** What the controller makes, watches and writes: what faults can be aimed at. */
export interface Survey {
  children: Child[];
  /** The `Kind name` of what appears with the inputs alone. */
  spared: string[];
  /** The trial's kinds that the controller watches through the tap. */
  watched: WatchedKind[];
  /** The names that it gives its children every time. */
  fixedNames: ReadonlySet<string>;
  writes: KnownWrite[];
  reads: KnownRead[];
  /** A fresh target has a finalizer, so it goes only once the controller has seen its deletion. */
  hasFinalizer: boolean;
  /** It lists the target's kind in a way that lets the server answer with an old state. */
  readsAnyVersion?: boolean;
  /** Updates of the target after which it has more to lose: more children, or larger claims. */
  growths?: Array<{from: Spec; to: Spec}>;
  /** The images of the base's Pods, less those that are meant to finish. */
  podImages: string[];
}

/** What is left to do once every field has been tried in a group. */
export interface FieldTrials {
  /** The updates that seemed to fail, to be run with the whole timeout. */
  suspects: Step[][];
  /** More of those, which differed in the same fields as one of the first. */
  alike: Step[][];
  /** The updates that passed only along with others. */
  singles: Step[][];
  /** Specs that the controller follows from the base, and that there is no way back from. */
  oneWay: Spec[];
}

/** What a scenario has to work with. */
export interface Materials {
  base: Spec;
  /** The specs to move to. Those with a visible effect come first. */
  variants: Spec[];
  /** The base with a field taken away, where that is allowed. */
  removals: Spec[];
  /** What trying every field has left to do. */
  fields?: FieldTrials;
  /** The base with a value that Pods can't start with. These have no references. */
  unstartable: Unstartable[];
  survey: Survey;
  collectsGarbage: boolean;
  /** How late a lagging watch is. Trials with the same lag can share it. */
  lagMs: number;
  /** How long the controller takes to deal with one object alone. */
  reactionMs: number;
  random: Random;
}

export type Need = 'tap' | 'restart' | 'old version' | 'garbage collector' | 'derived values' | 'sandbox';

export interface Scenario {
  name: string;
  /** What it does, as a dry run prints it. */
  summary: string;
  /** What it can't run without. */
  needs?: Need[];
  /** It has a trial for each value, and those come before the depth of any scenario. */
  triesEachField?: boolean;
  /** So many of its trials can share one restart, and begin with its first. */
  together?: number;
  /** Its trials, or why it has nothing to act on. */
  plan: (materials: Materials) => Step[][] | string;
}

/** For the last event to reach the tap as it has reached the tool. */
export const ARRIVAL_MS = 200;

export const NOTHING_VARIES = 'no field can be varied: pass --vary';

/** One spec for each field, up to `most`, for scenarios in which the value matters less than the field. */
export function oneForEachField(variants: Spec[], most: number): Spec[] {
  return variants
    .filter((spec, index) => variants.findIndex(({field}) => field === spec.field) === index)
    .slice(0, most);
}

/** Steps with a fault aimed at one request, put just before the step that brings it. */
export function aimedAt({after, from, onDeletion}: Cause, base: Spec, faults: Step[], ending: Step[]): Step[] {
  const step = onDeletion ? deleteTarget() : after && update(after);
  const brought = step ? [create(from ?? base), wait('settled'), ...faults, step] : [...faults, create(base)];
  return [...brought, ...ending, endFaults(), wait(onDeletion ? 'cleaned-up' : 'settled')];
}
