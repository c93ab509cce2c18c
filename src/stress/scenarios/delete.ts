import {create, gone, reach, react, remove, settle, update} from '../step.js';
import type {Scenario} from './scenario.js';

export const deleteScenario: Scenario = {
  name: 'delete',
  summary: 'deletes for good: settled, during the creation and during an update',
  plan: ({base, variants: [other = base]}) => [
    [create(base), settle(), remove(), gone()],
    [create(base), react(), remove(), gone()],
    [create(base), reach(), update(other), remove(), gone()],
  ],
};
