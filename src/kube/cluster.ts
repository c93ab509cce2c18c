import type {ClientRequest, OutgoingHttpHeaders} from 'node:http';
import type {KubeObject} from '../model/object.js';

/** A kind of object that the server serves. */
export interface ResourceType {
  /** `pods` or `deployments.apps`. */
  resource: string;
  plural: string;
  apiVersion: string;
  kind: string;
  namespaced: boolean;
  verbs: string[];
}

export interface RequestOptions {
  query?: Record<string, string | undefined>;
  /** Sent as JSON, unless it is a Buffer. */
  body?: unknown;
  /** Defaults to `application/merge-patch+json` for a PATCH, and to `application/json` otherwise. */
  contentType?: string;
  accept?: string;
  signal?: AbortSignal;
}

/** An authenticated, kept-alive connection to one API server. */
export interface Cluster {
  readonly server: string;
  readonly context: string;
  /** From `-n`, else the context, else `default`. */
  readonly namespace: string;

  /**
   * The reply, parsed if it is JSON. Throws ApiError for a status of 400 or more, and UserError if the server can't be
   * reached. Writes carry the connection's name as their field manager.
   */
  request<Reply = KubeObject>(method: string, path: string, options?: RequestOptions): Promise<Reply>;

  /** A bare request with the credentials added, for streams and for the tap. The caller sends the body and ends it. */
  open(method: string, pathAndQuery: string, headers: OutgoingHttpHeaders): Promise<ClientRequest>;

  /** Makes the next request open a new connection. When one connection has died, the idle ones often have too. */
  dropIdle(): void;

  /** Drops every socket. */
  close(): void;
}

/** The URL path of a collection, an object or a subresource. */
export function pathOf(type: ResourceType, namespace?: string, name?: string, subresource?: string): string {
  const parts = [type.apiVersion.includes('/') ? '/apis' : '/api', type.apiVersion];
  if (type.namespaced && namespace !== undefined) parts.push('namespaces', encodeURIComponent(namespace));
  parts.push(type.plural);
  if (name !== undefined) parts.push(encodeURIComponent(name));
  if (subresource !== undefined) parts.push(subresource);
  return parts.join('/');
}
