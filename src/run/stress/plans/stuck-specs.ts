import type {Spec} from '../values/spec.js';
import {specsIn} from './order.js';
import {isCheck, type Step} from './step.js';

/** The spec that the objects have at each `wait: pod-stuck`. No fresh object with one could become healthy. */
export function stuckSpecsIn(steps: Step[]): Spec[] {
  return steps.flatMap((step, index) =>
    step.do === 'wait' && step.for === 'pod-stuck' ? (specAt(steps, index) ?? []) : [],
  );
}

/** The index of the first check that would judge one of those specs, or -1. */
export function checkOfStuckSpec(steps: Step[]): number {
  const stuck: unknown[] = stuckSpecsIn(steps);
  const judgesSpec = (step: Step): boolean => isCheck(step) && !(step.do === 'wait' && step.for === 'cleaned-up');
  return steps.findIndex((step, index) => judgesSpec(step) && stuck.includes(specAt(steps, index)));
}

function specAt(steps: Step[], index: number): Spec | undefined {
  return specsIn(steps.slice(0, index)).at(-1);
}
