import {create, deleteTarget, update, wait} from '../plans/step.js';
import type {Scenario} from './scenario.js';

export const deleteScenario: Scenario = {
  name: 'delete',
  summary: 'deletes for good: settled, during the creation and during an update',
  plan: ({base, variants: [other = base]}) => [
    [create(base), wait('settled'), deleteTarget(), wait('cleaned-up')],
    [create(base), wait('reaction'), deleteTarget(), wait('cleaned-up')],
    [create(base), wait('converged'), update(other), deleteTarget(), wait('cleaned-up')],
  ],
};
