import {NOISY_RESOURCES} from '../model/resource.js';
import type {Address} from '../model/write.js';
import type {Route} from './route.js';
import type {ErrorReply} from './server-errors.js';

/** A get or a list that has reached the tap, and has not been forwarded. */
export interface PendingRead extends Address {
  verb: 'get' | 'list';
}

/** Returns the reply to give in place of the server's, or undefined to let the read through. */
export type ReadHook = (read: PendingRead) => ErrorReply | undefined;

/** Offers gets and lists to hooks. Watches, subresources, Events and Leases are never offered. */
export class ReadFaults {
  readonly #hooks = new Set<{hook: ReadHook}>();

  add(hook: ReadHook): () => void {
    const entry = {hook};
    this.#hooks.add(entry);
    return () => this.#hooks.delete(entry);
  }

  /** The reply of the first hook that has one. */
  offer(route: Route | undefined, method: string | undefined): ErrorReply | undefined {
    if (method !== 'GET' || route?.verb !== 'other') return undefined;
    const {resource, namespace, name, subresource} = route;
    if (subresource !== undefined || NOISY_RESOURCES.has(resource)) return undefined;
    for (const {hook} of this.#hooks) {
      const reply = hook({verb: name === undefined ? 'list' : 'get', resource, namespace, name});
      if (reply) return reply;
    }
    return undefined;
  }
}
