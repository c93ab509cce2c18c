import type {EventEmitter} from 'node:events';
import type {Route} from './route.js';

/** `route` is undefined for what is not a resource, such as discovery. `exchange` emits `close` when the request ends. */
export type RequestListener = (route: Route | undefined, exchange: EventEmitter) => void;

/** What the controller is asking for now, and when it last asked. */
export class Activity {
  readonly #watches = new Set<Route>();
  readonly #listeners = new Set<RequestListener>();
  lastRequestAt: number | undefined;

  note(route: Route | undefined, exchange: EventEmitter): void {
    this.lastRequestAt = Date.now();
    if (route?.verb === 'watch') {
      this.#watches.add(route);
      exchange.once('close', () => this.#watches.delete(route));
    }
    for (const listener of this.#listeners) listener(route, exchange);
  }

  watched(): Set<string> {
    return new Set([...this.#watches].map(({resource}) => resource));
  }

  listen(listener: RequestListener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}
