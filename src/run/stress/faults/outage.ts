import {z} from 'zod';
import {faultKind} from './fault.js';

export const outage = faultKind({
  schema: z.strictObject({fault: z.literal('outage')}).describe('Stops the controller until the fault ends.'),
  needs: 'restart',
  isExclusive: true,
  restarts: true,
  arm: (_fault, {controller}) => ({
    text: 'stop the controller',
    mode: controller.offline,
    begin(onEffect) {
      const wasSilent = controller.expectSilence();
      return async () => {
        if (await wasSilent()) onEffect();
      };
    },
  }),
});
