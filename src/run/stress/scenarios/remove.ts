import {isDeepStrictEqual} from 'node:util';
import {create, update, wait, type Step} from '../plans/step.js';
import type {Spec} from '../values/spec.js';
import type {Scenario} from './scenario.js';

const removal = (from: Spec, to: Spec): Step[] => [create(from), wait('converged'), update(to), wait('settled')];

export const removeScenario: Scenario = {
  name: 'remove',
  summary: 'sets an optional field or map key, then removes it',
  triesEachField: true,
  plan({base, variants, removals}) {
    const taken = [...variants, ...removals].filter(({lacksField}) => lacksField);
    const added = variants.filter(({field}) => field && base.values.get(field) === undefined);
    const pairs = taken.map((without) => startsFor(without, base, variants).map((from) => removal(from, without)));
    const trials = [
      ...pairs.flatMap((each) => each.slice(0, 1)),
      ...added.map((present) => removal(present, base)),
      ...pairs.flatMap((each) => each.slice(1)),
    ];
    return trials.length > 0 ? trials : 'no varied field is optional: pass --vary PATH=VALUE,null';
  },
};

/**
 * Removing a field that has its default changes nothing, and so tests nothing. A default in the operator's code or
 * webhook is in no schema, but of two values at least one is not it. A sample often spells the default out, so it is last.
 */
function startsFor({field}: Spec, base: Spec, variants: Spec[]): Spec[] {
  const other = variants.find((spec) => spec.field === field && !spec.lacksField);
  if (!field || !other) return [base];
  if (field.default === undefined) return [other, base];
  return [isDeepStrictEqual(base.values.get(field), field.default) ? other : base];
}
