import {z} from 'zod';
import {Skipped} from '../copies/skipped.js';
import {faultKind} from './fault.js';

export const stale = faultKind({
  schema: z
    .strictObject({fault: z.literal('stale')})
    .describe(
      'Stops the controller. When the fault ends it starts, finds the target as it was before the last update or recreation, and then catches up.',
    ),
  needs: 'tap',
  isExclusive: true,
  restarts: true,
  arm(_fault, context) {
    const {copy, tap, controller, earlier} = context;
    const {resource, kind} = copy.subject.target.type;
    if (!earlier) throw new Skipped('the target has no older state. Update or recreate it before the fault');
    if (!tap?.readsAnyVersion(resource)) throw new Skipped(readsConsistently(kind));
    return {
      text: 'stop the controller',
      mode: controller.stale,
      begin(onEffect) {
        controller.startOnto(earlier.text, {
          resource,
          version: earlier.version,
          has: ({name, namespace}) => copy.roleOf(resource, name, namespace) === 'target',
          onServed: onEffect,
        });
        return () => {};
      },
    };
  },
});

export function readsConsistently(kind: string): string {
  return `the controller lists ${kind} objects only with consistent reads, which are never stale`;
}
