import {z} from 'zod';
import {until} from '../../../process/clock.js';
import type {Faults} from '../../../tap/faults.js';
import {faultKind, type FaultContext} from './fault.js';
import {countEffects, findWatched, watchName} from './on-watch.js';

const GONE = 410;
/** client-go waits up to this long before its first relist, and twice as long before each of the next. */
const FIRST_BACK_OFF_MS = 1600;
const LONGEST_BACK_OFF_MS = 60_000;
/** For a watch that may have been opened for one short task, and so may rightly never come back. */
const GRACE_MS = 5000;

export const relist = faultKind({
  schema: z
    .strictObject({fault: z.literal('relist'), watch: watchName})
    .describe("Holds a watch's events until the fault ends, then drops them and ends the watch with 410."),
  needs: 'tap',
  isExclusive: true,
  // A relist hands the controller every object again, which would repair what other trials have yet to show.
  restarts: true,
  keepsRunning: true,
  arm({watch}, context) {
    const {kind, resource} = findWatched(watch, context);
    const {tap} = context;
    let release: (() => void) | undefined;
    return {
      text: `drop the next events on the controller's ${kind} watch, then end it with 410`,
      mode: {
        name: `relist ${resource}`,
        begin: () => void (release = tap?.hold(resource)),
        async end() {
          const expiry = tap?.expire(resource);
          release?.();
          if (expiry) await waitForWatches(resource, expiry.watches, context).finally(expiry.end);
        },
      },
      begin(onEffect) {
        const stop = countEffects('hidden', context)(onEffect);
        context.noteRead({verb: 'watch', resource, code: GONE});
        return () => {
          context.noteRead({verb: 'watch', resource});
          return stop();
        };
      },
    };
  },
});

/** No trial goes on, and no timeout runs, until the controller is watching again. */
async function waitForWatches(
  resource: string,
  watches: ReturnType<Faults['expire']>['watches'],
  context: FaultContext,
): Promise<void> {
  const {clock, controller, copy, patienceMs} = context;
  if (watches.ended === 0) return;
  const backOffMs = Math.min(LONGEST_BACK_OFF_MS, FIRST_BACK_OFF_MS * 2 ** watches.earlier);
  if (await until(clock, () => watches.reopened >= watches.ended, backOffMs + GRACE_MS)) return;
  if (resource !== copy.subject.target.type.resource) return;
  if (await until(clock, () => watches.reopened > 0, patienceMs)) return;
  context.noteRead({verb: 'watch', resource, code: GONE, waitedMs: backOffMs + GRACE_MS + patienceMs});
  // It would miss every step of the trials that follow.
  await controller.kill();
  await controller.start();
}
