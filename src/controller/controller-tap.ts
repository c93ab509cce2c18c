import type {EventEmitter} from 'node:events';

/** What one of the controller's requests asks of a resource. */
export interface ResourceRequest {
  /** `pods` or `deployments.apps`. */
  resource: string;
  /** A write's verb, `watch`, or `other` for a request that changes nothing, such as a get or a list. */
  verb: string;
}

/** What running a controller needs from the proxy that its requests pass through. */
export interface ControllerTap {
  /** The path of a kubeconfig that points at the proxy. */
  readonly kubeconfig: string;
  /** The resources that have an open watch now. */
  watched(): Set<string>;
  /**
   * Reports each request until the returned function is called. `request` is undefined for discovery and other paths
   * that are not a resource. `exchange` emits `close` when the request ends.
   */
  listen(listener: (request: ResourceRequest | undefined, exchange: EventEmitter) => void): () => void;
  /** Frees the Leases that an ended controller still holds, so that the next one need not wait for them to expire. */
  releaseLeases(): Promise<void>;
}
