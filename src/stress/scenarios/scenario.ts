import type {Random} from '../random.js';
import type {Step} from '../step.js';
import type {Spec} from '../values/spec.js';

/** What a scenario has to work with. */
export interface Materials {
  base: Spec;
  /** The specs to move to. Those with a visible effect come first. */
  variants: Spec[];
  /** How long the controller takes to deal with one object alone. */
  reactionMs: number;
  random: Random;
}

export interface Scenario {
  name: string;
  /** For the plan: what it does. */
  summary: string;
  /** Its trials, or why it has nothing to act on. */
  plan(materials: Materials): Step[][] | string;
}

export const NOTHING_VARIES = 'no field can be varied: pass --vary';
