import {create, reach, settle, update} from '../step.js';
import type {Scenario} from './scenario.js';

export const removeScenario: Scenario = {
  name: 'remove',
  summary: 'sets an optional field or map key, then removes it',
  plan({base, variants, removals}) {
    const taken = [...variants, ...removals].filter(({lacksField}) => lacksField);
    const added = variants.filter(({field}) => field && base.values.get(field) === undefined);
    const trials = [
      ...taken.map((without) => [create(base), reach(), update(without), settle()]),
      ...added.map((present) => [create(present), reach(), update(base), settle()]),
    ];
    return trials.length > 0 ? trials : 'no varied field is optional: pass --vary PATH=VALUE,null';
  },
};
