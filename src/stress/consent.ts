import {createInterface} from 'node:readline/promises';
import {printableLines} from '../report/printable.js';
import {UserError} from '../user-error.js';
import {drawPlan, type PlanSummary} from './plan.js';

/** Names the context and the plan, and returns only if the user agrees to it. */
export async function askConsent(plans: PlanSummary[], yes: boolean, signal: AbortSignal): Promise<void> {
  process.stderr.write(`${printableLines(plans.map(drawPlan).join('\n\n'))}\n`);
  if (yes) return;
  if (!process.stdin.isTTY) {
    throw new UserError(
      `This would create objects in ${plans[0]?.context}, and there is no terminal to ask on. Pass --yes, or --sandbox.`,
    );
  }
  const terminal = createInterface({input: process.stdin, output: process.stderr, terminal: false});
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const question = terminal.question('All of it is removed afterwards. Go ahead? [y/N] ', {signal});
  const answer = await Promise.race([question, closed]).finally(() => terminal.close());
  if (!/^y(es)?$/i.test(answer.trim())) throw new UserError('Cancelled. Nothing was changed.');
}
