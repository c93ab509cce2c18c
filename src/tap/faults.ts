import type {Hook} from './interceptor.js';
import type {StreamEffect} from './stream-faults.js';

export type {Interception, PendingWrite} from './interceptor.js';
export type {StreamEffect};

/**
 * The faults that the tap can inject. Each method returns a function that undoes it. Resources are named like `pods` or
 * `deployments.apps`.
 */
export interface Faults {
  /** Delivers every event on the resource's watches late and in order. Of several delays, the longest applies. */
  delay(resource: string, ms: number): () => void;
  /**
   * Holds back the resource's events. When the last hold ends, only each object's last MODIFIED is delivered, as after
   * a relist.
   */
  hold(resource: string): () => void;
  /** A delay reports each event as it arrives. A hold reports on release, once it is known which events are dropped. */
  onStreamEffect(listener: (effect: StreamEffect) => void): () => void;
  /**
   * Offers each write, except to Events and Leases, to the hook. The first hook that returns an interception handles
   * it.
   */
  intercept(hook: Hook): () => void;
}
