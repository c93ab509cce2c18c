import type {Expiry} from './expiry.js';
import type {Hook} from './interceptor.js';
import type {ReadHook} from './read-faults.js';
import type {OlderState} from './older-list.js';
import type {StreamEffect} from './stream-faults.js';

export type {Interception, PendingWrite} from './interceptor.js';
export type {PendingRead} from './read-faults.js';
export type {OlderState, StreamEffect};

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
  /**
   * Drops the events that are being held, and ends each watch that loses one with a 410. An object's whole life is never
   * dropped. Until `end` is called, a watch that resumes from before those events gets a 410 too.
   */
  expire(resource: string): {watches: Readonly<Pick<Expiry, 'ended' | 'reopened' | 'earlier'>>; end: () => void};
  /** Gives these states to reads that allow any version, and delays their resources' events. Undoing it lets those catch up. */
  serveOlder(states: OlderState[]): () => void;
  /** Whether the controller has made such a read of the resource. */
  readsAnyVersion(resource: string): boolean;
  /** A delay reports each event as it arrives. A hold reports on release, once it is known which events are dropped. */
  onStreamEffect(listener: (effect: StreamEffect) => void): () => void;
  /**
   * Offers each write, except to Events and Leases, to the hook. The first hook that returns an interception handles
   * it.
   */
  intercept(hook: Hook): () => void;
  /** Offers each get and list, except of Events and Leases, to the hook. The first reply that a hook returns is sent. */
  interceptReads(hook: ReadHook): () => void;
}
