import {z} from 'zod';
import {faultKind} from './fault.js';
import {onWrite} from './on-write.js';
import {describeWrite, isOutcome, writeSelector} from './write-selector.js';

export const crash = faultKind({
  schema: z
    .strictObject({fault: z.literal('crash'), write: writeSelector})
    .describe('Kills the controller straight after a write. It is started again when the fault ends.'),
  needs: 'tap',
  isExclusive: true,
  restarts: true,
  arm: ({write}, context) => ({
    text: `kill the controller straight after its ${describeWrite(write, context.copy)}, and start it again`,
    // One trial at a time, or another trial's kill would land first.
    mode: {name: `crash ${context.copy.id}`, end: () => context.controller.start()},
    begin: onWrite(write, context, {
      works: (code) => isOutcome(write, code),
      after: () => context.controller.kill(),
      reply: 'lose',
    }),
  }),
});
