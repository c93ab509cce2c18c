import type {Random} from '../random.js';
import {burst, create, reach, settle} from '../step.js';
import type {Spec} from '../values/spec.js';
import {NOTHING_VARIES, type Scenario} from './scenario.js';

const UPDATES = 20;

export const burstScenario: Scenario = {
  name: 'burst',
  summary: 'many rapid updates, up and down, ending at a known spec',
  plan({base, variants, random}) {
    const [first] = variants;
    if (!first) return NOTHING_VARIES;
    const specs = [base, ...variants];
    return [
      [create(base), reach(), burst(wander(specs, base, first, random)), settle()],
      [create(first), reach(), burst(wander(specs, first, base, random)), settle()],
      // While the controller is still at work on the creation.
      [create(base), burst(wander(specs, base, random.pick(variants), random)), settle()],
    ];
  },
};

/** A random path on which every update changes something. */
function wander(specs: Spec[], from: Spec, to: Spec, random: Random): Spec[] {
  const path: Spec[] = [];
  for (let at = from; path.length < UPDATES - 1; path.push(at)) {
    const here = at;
    at = random.pick(specs.filter((spec) => spec !== here));
  }
  return path.at(-1) === to ? path : [...path, to];
}
