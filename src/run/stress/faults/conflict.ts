import {z} from 'zod';
import {faultKind} from './fault.js';
import {onWrite} from './on-write.js';
import {CREATED, creates, describeWrite, writeSelector} from './write-selector.js';

/** A real write by someone else comes first, so the reply and the watch event that follows it are both real. */
export const conflict = faultKind({
  schema: z
    .strictObject({fault: z.literal('conflict'), write: writeSelector})
    .describe("Another client writes the object just before one of the controller's writes."),
  needs: 'tap',
  arm: ({write}, context) => ({
    text: `have another client ${creates(write) ? 'create' : 'annotate'} the object just before the controller's ${describeWrite(write, context.copy)}`,
    begin: onWrite(write, context, {
      async before(pending) {
        // No other client could take a generated name first, and one more object would pass for a duplicate.
        if (creates(write) && (pending.generateName !== undefined || pending.subresource !== undefined)) return false;
        if (creates(write)) return (await pending.createFirst()) === CREATED;
        await context.copy.annotate(pending.objectPath ?? '');
        return true;
      },
      // An apply never gets AlreadyExists. It finds the other client's object, and is answered as an update.
      // A JSON patch that tests the resourceVersion is refused with a 422.
      works: (code, prepared) =>
        code === 409 || (code === 422 && write.verb === 'patch') || (creates(write) && prepared && code < 300),
      reply: () => 'deliver',
    }),
  }),
});
