import type {Canary} from './lab/canary.js';
import type {Lab} from './lab/lab.js';
import type {References} from './lab/references.js';
import type {Restarts} from './lab/restarts.js';
import type {Survey} from './survey/survey.js';

/** What one target's trials work with, once its references are made and its controller is surveyed. */
export interface Bench {
  lab: Lab;
  canary: Canary;
  references: References;
  restarts: Restarts;
  survey: Survey;
}
