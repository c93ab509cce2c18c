import type {Random} from '../plans/random.js';
import {burst, create, wait} from '../plans/step.js';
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
      [create(base), wait('converged'), burst(randomPath(specs, base, first, random)), wait('settled')],
      [create(first), wait('converged'), burst(randomPath(specs, first, base, random)), wait('settled')],
      // While the controller is still at work on the creation.
      [create(base), burst(randomPath(specs, base, random.pick(variants), random)), wait('settled')],
    ];
  },
};

/** A random path on which every update changes something. */
function randomPath(specs: Spec[], from: Spec, to: Spec, random: Random): Spec[] {
  const path: Spec[] = [];
  for (let at = from; path.length < UPDATES - 1; path.push(at)) {
    const here = at;
    at = random.pick(specs.filter((spec) => spec !== here));
  }
  return path.at(-1) === to ? path : [...path, to];
}
