import type {Hook} from './interceptor.js';
import type {StreamEffect} from './stream-faults.js';

export type {Interception, PendingWrite} from './interceptor.js';
export type {StreamEffect};

/** What the tap can do to a controller. Each call is undone by calling its result. Resources are `pods` or `deployments.apps`. */
export interface Faults {
  /** Delivers every event on the resource's watches late and in order. Of several delays, the longest applies. */
  delay(resource: string, ms: number): () => void;
  /** Holds the resource's events. Once the last hold is lifted, only each object's last MODIFIED is kept, as in a relist. */
  hold(resource: string): () => void;
  /** A delay tells of an event as it arrives. A hold tells on release, when it is known which events are hidden. */
  onStreamEffect(listener: (effect: StreamEffect) => void): () => void;
  /** Offers each write, except to Events and Leases. The first hook that answers has it. */
  intercept(hook: Hook): () => void;
}
