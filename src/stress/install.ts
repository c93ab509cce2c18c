import {setTimeout as sleep} from 'node:timers/promises';
import {pathTo} from '../cleanup/inventory.js';
import {marked} from '../cleanup/marks.js';
import {nameOf} from '../history/object.js';
import {hasCode} from '../kube/api-error.js';
import {pathOf, type Cluster} from '../kube/cluster.js';
import {UserError} from '../user-error.js';
import {isCrd, untilServed} from './subject/definitions.js';
import type {Manifest} from './subject/subject.js';

const GONE_WITHIN_MS = 90_000;

/** Creates the cluster-scoped objects that are not there yet, and tells of each. One that is there is left as it is. */
export async function install(
  cluster: Cluster,
  manifests: Manifest[],
  run: string,
  onCreated: (manifest: Manifest) => void,
  signal: AbortSignal,
): Promise<void> {
  const crds = manifests.filter(({object}) => isCrd(object));
  const create = async (manifest: Manifest): Promise<void> => {
    const {type, object} = manifest;
    signal.throwIfAborted();
    if (await isThere(cluster, manifest, signal)) return;
    const body = {...object, metadata: marked(object.metadata, run)};
    try {
      onCreated({type, object: await cluster.request('POST', pathOf(type), {body})});
    } catch (error) {
      if (hasCode(error, 400, 403, 422)) throw new UserError(`Cannot create ${nameOf(object)}: ${error.message}`);
      if (!hasCode(error, 409)) throw error;
    }
  };
  for (const crd of crds) await create(crd);
  await untilServed(
    cluster,
    crds.map(({object}) => object),
    signal,
  );
  for (const manifest of manifests) if (!crds.includes(manifest)) await create(manifest);
}

/** One that is being deleted is waited out, since it would vanish in the middle of the run. */
async function isThere(cluster: Cluster, manifest: Manifest, signal: AbortSignal): Promise<boolean> {
  for (const deadline = Date.now() + GONE_WITHIN_MS; Date.now() < deadline; await sleep(200, undefined, {signal})) {
    const object = await cluster.request('GET', pathTo(manifest)).catch(() => undefined);
    if (object?.metadata.deletionTimestamp === undefined) return object !== undefined;
  }
  throw new UserError(
    `${nameOf(manifest.object)} is being deleted, and is still there. See what its finalizers wait for.`,
  );
}
