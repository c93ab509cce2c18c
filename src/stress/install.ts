import {nameOf} from '../history/object.js';
import {hasCode} from '../kube/api-error.js';
import {pathOf, type Cluster} from '../kube/cluster.js';
import {UserError} from '../user-error.js';
import {addressOf} from './lab/copy.js';
import {RUN_LABEL} from './lab/site.js';
import {isCrd, untilServed} from './subject/definitions.js';
import type {Manifest} from './subject/subject.js';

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
    if (await cluster.request('GET', addressOf(manifest)).catch(() => undefined)) return;
    const metadata = {...object.metadata, labels: {...object.metadata.labels, [RUN_LABEL]: run}};
    try {
      await cluster.request('POST', pathOf(type), {body: {...object, metadata}});
      onCreated(manifest);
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
