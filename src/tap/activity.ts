import type {EventEmitter} from 'node:events';
import type {Route} from './route.js';

/** `route` is undefined for what is not a resource, such as discovery. `exchange` emits `close` when the request ends. */
export type RequestListener = (route: Route | undefined, exchange: EventEmitter) => void;

/** What the controller is asking for now, and where it has looked. */
export class Activity {
  readonly #watches = new Set<Route>();
  readonly #listeners = new Set<RequestListener>();
  /** The namespaces in which each resource has been listed or watched; undefined for all of them. */
  readonly #scopes = new Map<string, Set<string | undefined>>();

  note(route: Route | undefined, exchange: EventEmitter): void {
    if (route && route.name === undefined && (route.verb === 'watch' || route.verb === 'other')) {
      this.#scopes.set(
        route.resource,
        (this.#scopes.get(route.resource) ?? new Set<string | undefined>()).add(route.namespace),
      );
    }
    if (route?.verb === 'watch') {
      this.#watches.add(route);
      exchange.once('close', () => this.#watches.delete(route));
    }
    for (const listener of this.#listeners) listener(route, exchange);
  }

  watched(): Set<string> {
    return new Set([...this.#watches].map(({resource}) => resource));
  }

  /** One that visits every namespace in turn comes to kube-system too. */
  confinedTo(resource: string): string | undefined {
    const scopes = [...(this.#scopes.get(resource) ?? [])];
    return scopes.includes(undefined) || (scopes.length > 1 && scopes.includes('kube-system')) ? undefined : scopes[0];
  }

  listen(listener: RequestListener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}
