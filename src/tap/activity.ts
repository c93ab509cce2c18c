import {EventEmitter} from 'node:events';
import type {Route} from './route.js';

/** `route` is undefined for what is not a resource, such as discovery. `exchange` emits `close` when the request ends. */
export type RequestListener = (route: Route | undefined, exchange: EventEmitter) => void;

/** Tracks the controller's open watches, and the namespaces in which it has listed or watched each resource. */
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

  /** A streaming list counts as a list until the result is called, and as a watch from then on. */
  noteStreamingList({resource, namespace, name}: Route, exchange: EventEmitter): () => void {
    const list = new EventEmitter();
    const endList = (): void => void list.emit('close');
    this.note({resource, namespace, name, verb: 'other'}, list);
    exchange.once('close', endList);
    return () => {
      // The client has disconnected, so a watch recorded now would never end.
      if (!exchange.listeners('close').includes(endList)) return;
      exchange.off('close', endList);
      this.note({resource, namespace, name, verb: 'watch'}, exchange);
      endList();
    };
  }

  watched(): Set<string> {
    return new Set([...this.#watches].map(({resource}) => resource));
  }

  /**
   * The first namespace in which the resource was read, or undefined if it is read in all. A controller that reads
   * several namespaces, kube-system among them, is assumed to visit them all.
   */
  confinedTo(resource: string): string | undefined {
    const scopes = [...(this.#scopes.get(resource) ?? [])];
    return scopes.includes(undefined) || (scopes.length > 1 && scopes.includes('kube-system')) ? undefined : scopes[0];
  }

  listen(listener: RequestListener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}
