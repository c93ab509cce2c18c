import type {EntryOf} from '../model/entry.js';

/** Matches the messages of controller-runtime, client-go's examples and Kubernetes' own controllers. */
const LOST = /leader ?election lost/i;

const LOST_ELECTION =
  'The controller lost its leader election and exited, which is correct when it cannot renew its Lease in time. Run again on a less busy machine, or turn leader election off.';
const REFUSED =
  "The controller exited just after the tap had refused it a write to an object that is not this run's. Use --sandbox, or let it change your objects with --unconfined.";

/**
 * Why an exit is not the controller's fault, if so. A leader must stop when a slow machine keeps it from renewing its
 * Lease.
 */
export function excuseForExit({event, output = [], wasRefused}: EntryOf<'controller'>): string | undefined {
  if (event !== 'exited') return undefined;
  if (output.some((line) => LOST.test(line))) return LOST_ELECTION;
  return wasRefused ? REFUSED : undefined;
}
