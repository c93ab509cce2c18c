import {outage} from '../faults/outage.js';
import {create, inject, lift, settle, update} from '../step.js';
import {oneForEachField, type Scenario} from './scenario.js';

export const offlineScenario: Scenario = {
  name: 'offline',
  summary: 'changes the spec while the controller is stopped; restarts it with no change',
  needs: ['restart'],
  plan({base, variants}) {
    const [stop, end] = [inject(outage), [lift(), settle()]];
    const others = oneForEachField(variants, 6);
    return [
      [create(base), settle(), stop, ...end],
      [stop, create(base), ...end],
      ...others.map((other) => [create(base), settle(), stop, update(other), ...end]),
      ...others.slice(0, 2).map((other) => [create(other), settle(), stop, update(base), ...end]),
    ];
  },
};
