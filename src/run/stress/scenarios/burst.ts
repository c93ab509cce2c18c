import type {Random} from '../plans/random.js';
import {burst, create, wait} from '../plans/step.js';
import type {Spec} from '../values/spec.js';
import {NOTHING_VARIES, type Scenario} from './scenario.js';

const UPDATES = 20;
/** So many updates of a burst, the last among them, repeat the spec before. They change only an annotation. */
const REPEATS = 3;

export const burstScenario: Scenario = {
  name: 'burst',
  summary: 'many rapid updates, up and down, ending at a known spec',
  plan({base, variants, random}) {
    const [first] = variants;
    if (!first) return NOTHING_VARIES;
    const specs = [base, ...variants];
    return [
      [
        create(base),
        wait('converged'),
        burst(withRepeats(randomPath(specs, base, first, random), random)),
        wait('settled'),
      ],
      [create(first), wait('converged'), burst(randomPath(specs, first, base, random)), wait('settled')],
      // While the controller is still at work on the creation.
      [create(base), burst(randomPath(specs, base, random.pick(variants), random)), wait('settled')],
    ];
  },
};

/** A controller that keeps only an object's latest event, and asks what that changed, then sees nothing to do. */
function withRepeats(path: Spec[], random: Random): Spec[] {
  const last = path.length - 1;
  const repeated = [last, ...random.shuffle([...path.keys()].slice(0, last)).slice(0, REPEATS - 1)];
  return path.flatMap((spec, index) => (repeated.includes(index) ? [spec, spec] : [spec]));
}

/** A random path on which every update changes something. */
function randomPath(specs: Spec[], from: Spec, to: Spec, random: Random): Spec[] {
  const path: Spec[] = [];
  for (let at = from; path.length < UPDATES - 1; path.push(at)) {
    const here = at;
    at = random.pick(specs.filter((spec) => spec !== here));
  }
  return path.at(-1) === to ? path : [...path, to];
}
