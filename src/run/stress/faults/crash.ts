import {z} from 'zod';
import {TOOL} from '../../../model/tool.js';
import {internalError} from '../../../tap/server-errors.js';
import {faultKind} from './fault.js';
import {onWrite} from './on-write.js';
import {describeWrite, isOutcome, writeSelector} from './write-selector.js';

/** A killed controller would not have made these writes, so they are kept out of the history. */
const REFUSAL = {...internalError(`${TOOL} is about to kill the controller`), unreported: true};

export const crash = faultKind({
  schema: z
    .strictObject({fault: z.literal('crash'), write: writeSelector})
    .describe('Kills the controller straight after a write. It is started again when the fault ends.'),
  needs: 'tap',
  isExclusive: true,
  restarts: true,
  arm({write}, context) {
    const share = context.controller.crash.join();
    let isKilled = false;
    const refuseUntilKilled = (): Promise<void> => {
      const end = context.tap?.intercept((pending) => (context.isOwn(pending) ? {before: () => REFUSAL} : undefined));
      return share.strike(() => {
        isKilled = true;
        end?.();
      });
    };
    const begin = onWrite(write, context, {
      works: (code) => isOutcome(write, code),
      after: refuseUntilKilled,
      reply: () => (isKilled ? 'lose' : 'deliver'),
    });
    return {
      text: `kill the controller straight after its ${describeWrite(write, context.copy)}, and start it again`,
      mode: share.mode,
      begin(onEffect) {
        const stop = begin(onEffect);
        return () => {
          share.leave();
          return stop();
        };
      },
    };
  },
});
