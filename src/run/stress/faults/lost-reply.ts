import {z} from 'zod';
import {faultKind} from './fault.js';
import {onWrite} from './on-write.js';
import {describeWrite, isOutcome, writeSelector} from './write-selector.js';

export const lostReply = faultKind({
  schema: z
    .strictObject({fault: z.literal('lost-reply'), write: writeSelector})
    .describe('The server stores a write, and the controller never gets the reply.'),
  needs: 'tap',
  arm: ({write}, context) => ({
    text: `lose the reply to the controller's ${describeWrite(write, context.copy)}`,
    begin: onWrite(write, context, {works: (code) => isOutcome(write, code), reply: () => 'lose'}),
  }),
});
