import {burstScenario} from './burst.js';
import {flipScenario} from './flip.js';
import {metadataScenario} from './metadata.js';
import type {Scenario} from './scenario.js';

/** In the order that they run. */
export const SCENARIOS: readonly Scenario[] = [burstScenario, flipScenario, metadataScenario];
