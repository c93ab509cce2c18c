import pMap from 'p-map';
import {listAllowed} from '../../../cleanup/inventory.js';
import {NOISY_RESOURCES} from '../../../model/resource.js';
import type {KubeObject} from '../../../model/object.js';
import {hasCode} from '../../../kube/api-error.js';
import type {Cluster, ResourceType} from '../../../kube/cluster.js';
import {list, listMetadata, PARALLEL_LISTS} from '../../../kube/list.js';
import {isCustom} from '../subject/definitions.js';
import type {Subject} from '../subject/subject.js';
import {takesTraffic} from './addresses.js';
import {UserObjects} from './user-objects.js';

const HAS_SELECTOR_OR_PODS =
  /^(?:PodDisruptionBudget|Deployment|ReplicaSet|ReplicationController|StatefulSet|DaemonSet|Job|CronJob)$/;
/** Forbidden, or behind an aggregated server or a webhook that is down. */
const UNLISTABLE = [403, 405, 500, 503];

/** Lists what the copies of these subjects could reach, and no more. */
export async function listUserObjects(
  cluster: Cluster,
  types: ResourceType[],
  subjects: Subject[],
  sameNamespace: boolean,
): Promise<UserObjects> {
  const hasClusterTarget = subjects.some(({target}) => !target.type.namespaced);
  const isClusterWide = hasClusterTarget || subjects.some(({shared}) => shared.some(({type}) => isCustom(type)));
  const sharedNamespace = sameNamespace || hasClusterTarget ? cluster.namespace : undefined;
  const objects: KubeObject[] = [];
  const unlisted = new Set<string>();
  const listMetadataOf = async (type: ResourceType, namespace?: string): Promise<KubeObject[]> =>
    (await listMetadata(cluster, type, {namespace})).map(({metadata}) => ({...typeMetaOf(type), metadata}));

  const listType = async (type: ResourceType): Promise<KubeObject[]> => {
    if (takesTraffic(type)) {
      const {objects, reach} = await listAllowed(cluster, type);
      if (reach === 'none') unlisted.add(type.kind);
      return objects;
    }
    if (!type.namespaced) return listMetadataOf(type);
    const needsSpec = isCustom(type) || HAS_SELECTOR_OR_PODS.test(type.kind);
    const inSharedNamespace =
      sharedNamespace === undefined
        ? []
        : needsSpec
          ? (await list(cluster, type, {namespace: sharedNamespace})).objects
          : await listMetadataOf(type, sharedNamespace);
    // A ClusterRoleBinding can name a ServiceAccount anywhere.
    const all =
      isClusterWide || type.kind === 'ServiceAccount' ? await listMetadataOf(type).catch(noneIfUnlistable) : [];
    return [...inSharedNamespace, ...all.filter(({metadata}) => metadata.namespace !== sharedNamespace)];
  };

  const listable = types.filter(({resource, verbs}) => verbs.includes('list') && !NOISY_RESOURCES.has(resource));
  const byType = new Map<ResourceType, KubeObject[]>();
  const addType = async (type: ResourceType): Promise<void> => {
    try {
      byType.set(type, await listType(type));
    } catch (error) {
      // Its CRD is not installed yet.
      if (hasCode(error, 404)) return;
      noneIfUnlistable(error);
      unlisted.add(type.kind);
    }
  };
  await pMap(listable, addType, {concurrency: PARALLEL_LISTS});
  // In the server's order, so that a message names the same object each time.
  for (const type of listable) for (const object of byType.get(type) ?? []) objects.push(object);
  return new UserObjects({objects, unlisted, sharedNamespace});
}

function typeMetaOf({apiVersion, kind}: ResourceType): Pick<KubeObject, 'apiVersion' | 'kind'> {
  return {apiVersion, kind};
}

function noneIfUnlistable(error: unknown): KubeObject[] {
  if (hasCode(error, ...UNLISTABLE)) return [];
  throw error;
}
