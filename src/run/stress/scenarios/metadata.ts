import {annotate, create, wait} from '../plans/step.js';
import type {Scenario} from './scenario.js';

export const metadataScenario: Scenario = {
  name: 'metadata',
  summary: 'annotates the target and each input; no child may roll',
  plan({base}) {
    const {target, inputs} = base.subject;
    return [target, ...inputs].map((object) => [create(base), wait('settled'), annotate(object), wait('healthy')]);
  },
};
