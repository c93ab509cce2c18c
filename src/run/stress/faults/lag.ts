import {z} from 'zod';
import {showDuration} from '../../../model/words.js';
import {duration, msOf} from './duration.js';
import {faultKind} from './fault.js';
import {countEffects, findWatched, streamMode, watchName} from './on-watch.js';

export const lag = faultKind({
  schema: z
    .strictObject({fault: z.literal('lag'), watch: watchName, by: duration})
    .describe("Delays every event on one of the controller's watches."),
  needs: 'tap',
  isExclusive: true,
  arm({watch, by}, context) {
    const {kind, resource} = findWatched(watch, context);
    const ms = msOf(by);
    return {
      text: `delay the controller's ${kind} watch by ${showDuration(ms)}`,
      mode: streamMode(`lag ${resource} ${ms}`, context, (tap) => {
        const end = tap.delay(resource, ms);
        context.setLag(ms);
        return () => {
          end();
          context.setLag(0);
        };
      }),
      begin: countEffects('delayed', context),
    };
  },
});
