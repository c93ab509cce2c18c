import {agrees} from './ask.js';
import {UserError} from '../../model/user-error.js';
import {printPlans} from './draw-plans.js';
import type {OutlineSummary} from '../../run/stress/outline.js';

/** Names the context and the plan, and returns only if the user agrees to it. */
export async function askConsent(plans: OutlineSummary[], yes: boolean, signal: AbortSignal): Promise<void> {
  printPlans(plans, 'text', process.stderr);
  if (yes) return;
  if (!process.stdin.isTTY) {
    throw new UserError(
      `This would create objects in ${plans[0]?.context}, and there is no terminal to ask on. Pass --yes, or --sandbox.`,
    );
  }
  const isAgreed = await agrees('All of it is removed afterwards. Go ahead?', signal);
  if (!isAgreed) throw new UserError('Cancelled. Nothing was changed.');
}
