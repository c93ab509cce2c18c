import {wellFormed} from '../plans/sequence.js';
import {wait, type Step} from '../plans/step.js';

/**
 * A trial's steps with no fault, twice: with their own gaps, and settling after each update. A fault shifts the timing,
 * so the controller may have met the updates either way.
 */
export function controlsOf(steps: Step[]): Step[][] {
  const isOfFault = (step: Step): boolean =>
    ['inject', 'end', 'drift'].includes(step.do) || (step.do === 'wait' && step.for === 'fault');
  const plain = wellFormed(steps.filter((step) => !isOfFault(step)));
  const needsWait = (step: Step, next: Step | undefined): boolean =>
    step.do === 'update' && !(next?.do === 'wait' && next.for === 'settled');
  return [plain, plain.flatMap((step, at) => (needsWait(step, plain[at + 1]) ? [step, wait('settled')] : step))];
}
