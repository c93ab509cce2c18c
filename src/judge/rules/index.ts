import type {Rule} from '../rule.js';
import {conflictStorm} from './conflict-storm.js';
import {conflictTerminal} from './conflict-terminal.js';
import {controllerCrashed} from './controller-crashed.js';
import {driftUnrepaired} from './drift-unrepaired.js';
import {duplicateChild} from './duplicate-child.js';
import {errorTerminal} from './error-terminal.js';
import {expectationFailed} from './expectation-failed.js';
import {fieldFight} from './field-fight.js';
import {fieldIgnored} from './field-ignored.js';
import {hotLoop} from './hot-loop.js';
import {invalidChild} from './invalid-child.js';
import {metadataRollout} from './metadata-rollout.js';
import {needlessDelete} from './needless-delete.js';
import {nondeterministic} from './nondeterministic.js';
import {notConverged} from './not-converged.js';
import {orphanedChild} from './orphaned-child.js';
import {overlappingWrites} from './overlapping-writes.js';
import {pathDependent} from './path-dependent.js';
import {prematureReady} from './premature-ready.js';
import {slowConvergence} from './slow-convergence.js';
import {staleConfig} from './stale-config.js';
import {staleWrite} from './stale-write.js';
import {stuckFinalizer} from './stuck-finalizer.js';
import {upgradeRollout} from './upgrade-rollout.js';
import {writeStuck} from './write-stuck.js';

/** In the order that findings are shown. */
export const RULES: readonly Rule[] = [
  controllerCrashed,
  writeStuck,
  conflictTerminal,
  errorTerminal,
  nondeterministic,
  pathDependent,
  notConverged,
  needlessDelete,
  duplicateChild,
  orphanedChild,
  stuckFinalizer,
  driftUnrepaired,
  expectationFailed,
  fieldFight,
  hotLoop,
  metadataRollout,
  staleConfig,
  upgradeRollout,
  slowConvergence,
  invalidChild,
  fieldIgnored,
  conflictStorm,
  staleWrite,
  overlappingWrites,
  prematureReady,
];
