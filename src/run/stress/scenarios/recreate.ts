import {create, deleteTarget, wait, type Step} from '../plans/step.js';
import type {Spec} from '../values/spec.js';
import type {Scenario} from './scenario.js';

export const recreateScenario: Scenario = {
  name: 'recreate',
  summary: 'deletes and recreates under the same name: at once, after the clean-up and during the creation',
  needs: ['garbage collector'],
  plan({base, variants: [other = base]}) {
    const recreate = (before: Step, untilGone: Step, again: Spec): Step[] => [
      create(base),
      before,
      deleteTarget(),
      untilGone,
      create(again),
      wait('settled'),
    ];
    return [
      ...[wait('deleted'), wait('cleaned-up')].flatMap((untilGone) =>
        [...new Set([base, other])].map((again) => recreate(wait('converged'), untilGone, again)),
      ),
      recreate(wait('reaction'), wait('deleted'), other),
    ];
  },
};
