import type {Cluster} from '../kube/cluster.js';
import {UserError} from '../model/user-error.js';
import type {ReadinessCheck} from './wait-until-up.js';
import {findUnreachable, removeWebhooks, type Webhooks} from './webhooks.js';

/** An operator that makes its own certificate may do so only after it wins its leader election. */
const ANSWER_WITHIN_MS = 60_000;
const LISTEN_WITHIN_MS = 10_000;

/**
 * Waits for the webhooks to answer. With `onAbsent`, those that nothing serves are removed instead of being an error.
 */
export function awaitWebhooks(cluster: Cluster, webhooks: Webhooks, onAbsent?: (port: number) => void): ReadinessCheck {
  let state: 'unknown' | 'served' | 'absent' = 'unknown';
  return async (upMs) => {
    if (state === 'absent') return undefined;
    const unreachable = await findUnreachable(cluster, webhooks);
    if (!unreachable) {
      state = 'served';
      return undefined;
    }
    const {port, isListening, why} = unreachable;
    if (onAbsent && state === 'unknown' && !isListening && upMs > LISTEN_WITHIN_MS) {
      state = 'absent';
      await removeWebhooks(cluster, webhooks);
      onAbsent(port);
      return undefined;
    }
    if (upMs <= ANSWER_WITHIN_MS) return `Waiting for the controller's webhook on port ${port}`;
    const fix = isListening
      ? 'It must serve the certificate in {certs}, or set caBundle in its webhook configuration to its own CA.'
      : 'Pass it {args}, or the flags that turn its webhooks on at that port. To run without them, pass --operator none.';
    throw new UserError(`The controller's webhook does not answer at 127.0.0.1:${port}: ${why}. ${fix}`);
  };
}
