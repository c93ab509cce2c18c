import {create, endFaults, inject, update, wait} from '../plans/step.js';
import {oneForEachField, type Scenario} from './scenario.js';

export const offlineScenario: Scenario = {
  name: 'offline',
  summary: 'changes the spec while the controller is stopped; restarts it with no change',
  needs: ['restart'],
  plan({base, variants}) {
    const [stop, end] = [inject({fault: 'outage'}), [endFaults(), wait('settled')]];
    const others = oneForEachField(variants, 6);
    return [
      [create(base), wait('settled'), stop, ...end],
      [stop, create(base), ...end],
      ...others.map((other) => [create(base), wait('settled'), stop, update(other), ...end]),
      ...others.slice(0, 2).map((other) => [create(other), wait('settled'), stop, update(base), ...end]),
    ];
  },
};
