import type {EntryOf} from '../history/entry.js';

/** In the words of controller-runtime, and of client-go's examples and Kubernetes' own controllers. */
const LOST = /leader ?election lost/i;

export const LOST_ELECTION =
  'The controller lost its leader election and exited, as it must when it cannot renew its Lease in time. Run it again on a machine that is less busy, or turn leader election off.';

/** A leader that is kept waiting by a slow machine or API server has to stop, so that exit is no fault of its own. */
export function lostElection({event, output = []}: EntryOf<'controller'>): boolean {
  return event === 'exited' && output.some((line) => LOST.test(line));
}
