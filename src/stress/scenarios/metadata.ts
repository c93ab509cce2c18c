import {annotate, create, rest, settle} from '../step.js';
import type {Scenario} from './scenario.js';

export const metadataScenario: Scenario = {
  name: 'metadata',
  summary: 'annotates the target and each input; no child may roll',
  plan({base}) {
    const {target, inputs} = base.subject;
    return [target, ...inputs].map((object) => [create(base), settle(), annotate(object), rest()]);
  },
};
