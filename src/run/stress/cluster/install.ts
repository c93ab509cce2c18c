import {setTimeout as sleep} from 'node:timers/promises';
import {pathTo} from '../../../cleanup/inventory.js';
import {withRunLabels} from '../../../cleanup/run-labels.js';
import {nameOf} from '../../../model/object.js';
import {isAdmission} from '../../../controller/webhook-clients.js';
import {hasCode} from '../../../kube/api-error.js';
import {pathOf, type Cluster} from '../../../kube/cluster.js';
import {ensureNamespace} from '../../../kube/core.js';
import {UserError} from '../../../model/user-error.js';
import {isCrd} from '../../../kube/crd.js';
import {untilServed} from '../subject/definitions.js';
import {located} from '../subject/origin.js';
import type {Manifest} from '../subject/subject.js';

const DELETION_TIMEOUT_MS = 90_000;
const POLL_MS = 200;

/** Creates the objects that don't exist yet. Existing ones are left as they are. */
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
    if (await exists(cluster, manifest, signal)) return;
    const namespace = type.namespaced ? object.metadata.namespace : undefined;
    const body = {...object, metadata: withRunLabels(object.metadata, run)};
    try {
      if (namespace !== undefined) await ensureNamespace(cluster, namespace);
      onCreated({type, object: await cluster.request('POST', pathOf(type, namespace), {body})});
    } catch (error) {
      if (hasCode(error, 400, 403, 422))
        throw new UserError(located(object, `Cannot create ${nameOf(object)}: ${error.message}`));
      if (!hasCode(error, 409)) throw error;
    }
  };
  for (const crd of crds) await create(crd);
  await untilServed(
    cluster,
    crds.map(({object}) => object),
    signal,
  );
  // A namespace comes before what it holds, and a webhook after what it could refuse.
  const orderOf = ({type, object}: Manifest): number =>
    type.resource === 'namespaces' ? 0 : isAdmission(object) ? 2 : 1;
  for (const manifest of manifests.toSorted((a, b) => orderOf(a) - orderOf(b)))
    if (!crds.includes(manifest)) await create(manifest);
}

/** Waits for an object that is being deleted to go, since it would otherwise disappear in the middle of the run. */
async function exists(cluster: Cluster, manifest: Manifest, signal: AbortSignal): Promise<boolean> {
  for (
    const deadline = Date.now() + DELETION_TIMEOUT_MS;
    Date.now() < deadline;
    await sleep(POLL_MS, undefined, {signal})
  ) {
    const object = await cluster.request('GET', pathTo(manifest)).catch(() => undefined);
    if (object?.metadata.deletionTimestamp === undefined) return object !== undefined;
  }
  throw new UserError(
    located(manifest.object, `Timed out waiting for ${nameOf(manifest.object)} to be deleted. Check its finalizers.`),
  );
}
