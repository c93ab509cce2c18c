import {z} from 'zod';
import {faultKind} from './fault.js';

export const oldVersion = faultKind({
  schema: z
    .strictObject({fault: z.literal('old-version')})
    .describe(
      "Runs the command of --upgrade-from in the controller's place. Ending the fault waits until the objects have settled, and then upgrades.",
    ),
  needs: 'old version',
  isExclusive: true,
  restarts: true,
  runsAlone: true,
  arm: (_fault, context) => context.armOldVersion(),
});
