import {create, gone, reach, remove, settle, vanish} from '../step.js';
import type {Scenario} from './scenario.js';

export const recreateScenario: Scenario = {
  name: 'recreate',
  summary: 'deletes and recreates under the same name, at once and after the clean-up',
  needs: ['garbage collector'],
  plan: ({base, variants: [other = base]}) =>
    [vanish(), gone()].flatMap((wait) =>
      [...new Set([base, other])].map((again) => [create(base), reach(), remove(), wait, create(again), settle()]),
    ),
};
