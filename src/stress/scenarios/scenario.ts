import type {Random} from '../random.js';
import {create, lift, settle, update, type Step} from '../step.js';
import type {Survey} from '../survey/survey.js';
import type {KnownWrite} from '../survey/writes.js';
import type {Spec} from '../values/spec.js';

/** What a scenario has to work with. */
export interface Materials {
  base: Spec;
  /** The specs to move to. Those with a visible effect come first. */
  variants: Spec[];
  /** The base with a field taken away, where that is allowed. */
  removals: Spec[];
  survey: Survey;
  collectsGarbage: boolean;
  /** How late a lagging watch is. Trials with the same lag can share it. */
  lagMs: number;
  /** How long the controller takes to deal with one object alone. */
  reactionMs: number;
  random: Random;
}

export type Need = 'tap' | 'restart' | 'garbage collector';

export interface Scenario {
  name: string;
  /** For the plan: what it does. */
  summary: string;
  /** What it can't run without. */
  needs?: Need[];
  /** Its trials, or why it has nothing to act on. */
  plan: (materials: Materials) => Step[][] | string;
}

export const NOTHING_VARIES = 'no field can be varied: pass --vary';

/** One spec for each field, up to `most`, for scenarios in which the value matters less than the field. */
export function oneForEachField(variants: Spec[], most: number): Spec[] {
  return variants
    .filter((spec, index) => variants.findIndex(({field}) => field === spec.field) === index)
    .slice(0, most);
}

/** Steps with a fault aimed at one write, put just before the step that brings that write. */
export function aimedAt({after}: KnownWrite, base: Spec, faults: Step[], ending: Step[]): Step[] {
  const brought = after ? [create(base), settle(), ...faults, update(after)] : [...faults, create(base)];
  return [...brought, ...ending, lift(), settle()];
}
