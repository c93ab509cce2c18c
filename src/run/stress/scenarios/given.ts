import {showList} from '../../../model/words.js';
import type {BoundPlan} from '../plans/bind.js';
import {specsIn} from '../plans/order.js';
import {stuckSpecsIn} from '../plans/stuck-specs.js';
import type {Scenario} from './scenario.js';

/** The user's plans, as one scenario for each name that they are reported under. */
export function scenariosOf(plans: BoundPlan[]): Scenario[] {
  return [...new Set(plans.map(({scenario}) => scenario))].map((name) => {
    const own = plans.filter(({scenario}) => scenario === name);
    return {
      name,
      summary: `runs ${showList(own.map((plan) => plan.name))}`,
      plan({base, variants}) {
        const usable = own.filter(({steps}) =>
          specsIn(steps).every((spec) => spec === base || [...variants, ...stuckSpecsIn(steps)].includes(spec)),
        );
        return usable.length > 0 ? usable.map(({steps}) => steps) : 'a value in its plan cannot be used';
      },
    };
  });
}
