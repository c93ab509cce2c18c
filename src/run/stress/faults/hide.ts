import {z} from 'zod';
import {faultKind} from './fault.js';
import {countEffects, findWatched, streamMode, watchName} from './on-watch.js';

export const hide = faultKind({
  schema: z
    .strictObject({fault: z.literal('hide'), watch: watchName})
    .describe("Holds a watch's events until the fault ends, then delivers only each object's last update."),
  needs: 'tap',
  isExclusive: true,
  arm({watch}, context) {
    const {kind, resource} = findWatched(watch, context);
    return {
      text: `show the controller only the last of the next changes to each ${kind}, as a relist does`,
      mode: streamMode(`hide ${resource}`, context, (tap) => tap.hold(resource)),
      begin: countEffects('hidden', context),
    };
  },
});
