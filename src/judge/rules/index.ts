import type {Rule} from '../rule.js';
import {conflictStorm} from './conflict-storm.js';
import {conflictTerminal} from './conflict-terminal.js';
import {controllerCrashed} from './controller-crashed.js';
import {driftUnrepaired} from './drift-unrepaired.js';
import {duplicateChild} from './duplicate-child.js';
import {fieldFight} from './field-fight.js';
import {hotLoop} from './hot-loop.js';
import {metadataRollout} from './metadata-rollout.js';
import {notConverged} from './not-converged.js';
import {orphanedChild} from './orphaned-child.js';
import {overlappingWrites} from './overlapping-writes.js';
import {pathDependent} from './path-dependent.js';
import {prematureReady} from './premature-ready.js';
import {staleWrite} from './stale-write.js';
import {stuckFinalizer} from './stuck-finalizer.js';
import {writeStuck} from './write-stuck.js';

/** In the order that findings are shown. */
export const RULES: readonly Rule[] = [
  controllerCrashed,
  writeStuck,
  conflictTerminal,
  pathDependent,
  notConverged,
  duplicateChild,
  orphanedChild,
  stuckFinalizer,
  driftUnrepaired,
  fieldFight,
  hotLoop,
  metadataRollout,
  conflictStorm,
  staleWrite,
  overlappingWrites,
  prematureReady,
];
