import {z} from 'zod';
import {nameOf} from '../../../model/object.js';
import {Skipped} from '../copies/skipped.js';
import {findManifest} from '../values/spec.js';
import {faultKind} from './fault.js';

const MOST_WRITES = 200;
const GAP_MS = 25;

export const rival = faultKind({
  schema: z
    .strictObject({fault: z.literal('rival'), object: z.string().describe('target, or the KIND/NAME of an input.')})
    .describe('Another client annotates an object again and again.'),
  arm({object}, context) {
    const {copy} = context;
    const manifest = findManifest(copy.subject, object);
    if (!manifest) throw new Skipped(`there is no ${object} to act on`);
    return {
      text: `have another client annotate ${nameOf(manifest.object)} every ${GAP_MS}ms`,
      begin(onEffect) {
        let ended = false;
        const writing = (async () => {
          for (let count = 0; count < MOST_WRITES && !ended; count++) {
            await copy.annotate(copy.pathOf(manifest));
            onEffect();
            await context.sleep(GAP_MS);
          }
        })();
        writing.catch(() => {});
        return () => {
          ended = true;
          return writing;
        };
      },
    };
  },
});
