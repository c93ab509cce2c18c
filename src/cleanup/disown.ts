import {hasCode} from '../kube/api-error.js';
import type {Cluster} from '../kube/cluster.js';
import {lookUp, pathTo, type Item} from './inventory.js';

/** The finalizer that holds an owner until the garbage collector has set its dependents free. */
export const ORPHAN = 'orphan';

const TRIES = 5;

/** Takes these owners off an object, so that the garbage collector spares it when they go. */
export async function disown(cluster: Cluster, item: Item, owners: ReadonlySet<string | undefined>): Promise<void> {
  for (let tries = 1; ; tries++) {
    const {ownerReferences = [], resourceVersion} = (await lookUp(cluster, item))?.metadata ?? {};
    const others = ownerReferences.filter(({uid}) => !owners.has(uid));
    if (others.length === ownerReferences.length) return;
    try {
      return void (await cluster.request('PATCH', pathTo(item), {
        body: {metadata: {resourceVersion, ownerReferences: others}},
      }));
    } catch (error) {
      if (!hasCode(error, 409) || tries === TRIES) throw error;
    }
  }
}
