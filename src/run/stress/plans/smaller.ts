import {burst, update, type Step} from './step.js';
import {checkOfStuckSpec, stuckSpecsIn} from './stuck-specs.js';

const WAITS = new Set<Step['do']>(['pause', 'wait', 'end']);

/** Actions count. A wait only breaks a tie. */
export function weightOf(steps: Step[]): number {
  return steps.reduce(
    (sum, step) => sum + (step.do === 'burst' ? step.specs.length : WAITS.has(step.do) ? 0.01 : 1),
    0,
  );
}

/** Lighter versions of a trial that are still well formed: each drops an update, a fault, a recreation or most of a burst. */
export function smallerThan(steps: Step[]): Step[][] {
  const without = (...dropped: number[]): Step[] => steps.filter((_, index) => !dropped.includes(index));
  const lighter = steps.flatMap((step, index): Step[][] => {
    switch (step.do) {
      case 'update':
        return [without(index)];
      case 'burst': {
        const {specs} = step;
        const lengths = [...new Set([1, 2, 3, 4, Math.ceil(specs.length / 2)])].filter(
          (length) => length < specs.length,
        );
        const tails = lengths.map((length) => specs.slice(-length));
        return tails.map((tail) => steps.toSpliced(index, 1, ...(tail.length > 3 ? [burst(tail)] : tail.map(update))));
      }
      case 'inject':
        return [without(index)];
      case 'delete': {
        const recreation = steps.findIndex((later, at) => at > index && later.do === 'create');
        const again = steps[recreation];
        return again?.do === 'create' ? [steps.toSpliced(index, recreation - index + 1, update(again.spec))] : [];
      }
      default:
        return [];
    }
  });
  // Without the update that gets a Pod stuck, or the one that ends that, there is nothing to recover from.
  const stuck = stuckSpecsIn(steps);
  return lighter.filter(
    (each) => checkOfStuckSpec(each) < 0 && stuckSpecsIn(each).every((spec) => stuck.includes(spec)),
  );
}
