import {z} from 'zod';
import {nameOf} from '../../../model/object.js';
import {showDuration} from '../../../model/words.js';
import {duration, msOf} from './duration.js';
import {faultKind} from './fault.js';

export const slowReply = faultKind({
  schema: z
    .strictObject({fault: z.literal('slow-reply'), by: duration})
    .describe("Stores the controller's next write to the target, other than to its status, and delays the reply."),
  needs: 'tap',
  arm: ({by}, context) => ({
    text: `delay the reply to the controller's next write to ${nameOf(context.copy.subject.target.object)} by ${showDuration(msOf(by))}`,
    begin(onEffect) {
      let armed = true;
      const end = context.tap?.intercept(({resource, name, namespace, subresource}) => {
        if (!armed || subresource || context.copy.roleOf(resource, name, namespace) !== 'target') return undefined;
        return {
          async after(code): Promise<'deliver'> {
            if (!armed || code >= 400) return 'deliver';
            armed = false;
            onEffect();
            await context.sleep(msOf(by));
            return 'deliver';
          },
        };
      });
      return () => {
        armed = false;
        end?.();
      };
    },
  }),
});
