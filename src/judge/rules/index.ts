import type {Rule} from '../rule.js';
import {controllerCrashed} from './controller-crashed.js';
import {duplicateChild} from './duplicate-child.js';
import {fieldFight} from './field-fight.js';
import {hotLoop} from './hot-loop.js';
import {metadataRollout} from './metadata-rollout.js';
import {notConverged} from './not-converged.js';
import {pathDependent} from './path-dependent.js';
import {staleWrite} from './stale-write.js';

/** In the order that findings are shown. */
export const RULES: readonly Rule[] = [
  controllerCrashed,
  pathDependent,
  notConverged,
  duplicateChild,
  fieldFight,
  hotLoop,
  metadataRollout,
  staleWrite,
];
