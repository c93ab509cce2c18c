import {burstScenario} from './burst.js';
import {conflictScenario} from './conflict.js';
import {contentionScenario} from './contention.js';
import {crashScenario} from './crash.js';
import {deleteScenario} from './delete.js';
import {driftScenario} from './drift.js';
import {fieldsScenario} from './fields.js';
import {errorsScenario} from './errors.js';
import {flipScenario} from './flip.js';
import {lagScenario} from './lag.js';
import {lostReplyScenario} from './lost-reply.js';
import {metadataScenario} from './metadata.js';
import {missedScenario} from './missed.js';
import {offlineScenario} from './offline.js';
import {recoverScenario} from './recover.js';
import {recreateScenario} from './recreate.js';
import {relistScenario} from './relist.js';
import {removeScenario} from './remove.js';
import type {Scenario} from './scenario.js';
import {staleScenario} from './stale.js';
import {upgradeScenario} from './upgrade.js';

/** In the order that they begin. Those that restart the controller come last. */
export const SCENARIOS: readonly Scenario[] = [
  burstScenario,
  flipScenario,
  removeScenario,
  recoverScenario,
  fieldsScenario,
  metadataScenario,
  recreateScenario,
  deleteScenario,
  contentionScenario,
  conflictScenario,
  errorsScenario,
  missedScenario,
  lagScenario,
  lostReplyScenario,
  driftScenario,
  relistScenario,
  offlineScenario,
  staleScenario,
  crashScenario,
  upgradeScenario,
];
