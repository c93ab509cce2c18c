import {setTimeout as sleep} from 'node:timers/promises';
import {nameOf, type KubeObject} from '../model/object.js';
import {hasCode} from '../kube/api-error.js';
import type {Cluster} from '../kube/cluster.js';
import {isCrd} from '../kube/crd.js';
import {UserError} from '../model/user-error.js';
import {lookUp, pathTo, type Item} from './inventory.js';
import {finalizersOf, propagationOf} from './orphaning.js';

const GONE_WITHIN_MS = 90_000;
const POLL_MS = 300;

/** Removes objects by UID, so it never removes a newer object with the same name. */
export class Remover {
  /** The objects whose finalizers it removed. */
  readonly forced = new Set<string>();
  /** Set to orphan dependents, once an object outside the run is known to be owned by one of the run's. */
  orphans = false;

  constructor(
    private readonly cluster: Cluster,
    private readonly signal?: AbortSignal,
  ) {}

  /** Resolves once it is gone. Its controller has until `forceAt` to remove its finalizers. */
  async remove(item: Item, forceAt: number): Promise<void> {
    const {uid} = item.object.metadata;
    await this.#send('DELETE', item, {...propagationOf(this.orphans), preconditions: {uid}});
    const deadline = Math.max(forceAt, Date.now()) + GONE_WITHIN_MS;
    for (; ; await sleep(POLL_MS, undefined, {signal: this.signal})) {
      const object = await lookUp(this.cluster, item);
      if (!object || object.metadata.uid !== uid) return;
      if (Date.now() > deadline) throw new UserError('it is still terminating');
      if (Date.now() >= forceAt) await this.#force({...item, object});
    }
  }

  /**
   * Removes the finalizers, except from a CRD: the API server uses that one to delete the CRD's objects from storage.
   */
  async #force(item: Item): Promise<void> {
    const {deletionTimestamp, resourceVersion} = item.object.metadata;
    const {forced, kept} = finalizersOf(item.object, this.orphans);
    if (forced.length === 0 || deletionTimestamp === undefined || isCrd(item.object)) return;
    const patched = await this.#send('PATCH', item, {metadata: {resourceVersion, finalizers: kept}});
    if (patched) this.forced.add(`${nameOf(item.object)} (${forced.join(', ')})`);
  }

  /** Undefined if the object is gone, is already being deleted, or has been changed or replaced. */
  #send(method: string, item: Item, body: unknown): Promise<KubeObject | undefined> {
    return this.cluster.request(method, pathTo(item), {body, signal: this.signal}).catch((error: unknown) => {
      if (hasCode(error, 404, 409)) return undefined;
      throw error;
    });
  }
}
