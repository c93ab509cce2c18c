import {create, deleteTarget, wait} from '../plans/step.js';
import type {Scenario} from './scenario.js';

export const recreateScenario: Scenario = {
  name: 'recreate',
  summary: 'deletes and recreates under the same name, at once and after the clean-up',
  needs: ['garbage collector'],
  plan: ({base, variants: [other = base]}) =>
    [wait('deleted'), wait('cleaned-up')].flatMap((untilGone) =>
      [...new Set([base, other])].map((again) => [
        create(base),
        wait('converged'),
        deleteTarget(),
        untilGone,
        create(again),
        wait('settled'),
      ]),
    ),
};
