import {uidOf, type JsonMap, type KubeObject} from '../model/object.js';
import {TOOL} from '../model/tool.js';
import {builtInType} from '../kube/core.js';

/** Not `standard` or the like, which a manifest may want to define. */
export const DEFAULT_CLASS = 'sandbox';
export const IS_DEFAULT_CLASS = 'storageclass.kubernetes.io/is-default-class';
export const VOLUME_PREFIX = 'pvc-';

const PROVISIONER = `sandbox.${TOOL}`;
const PROVISIONED_BY = 'pv.kubernetes.io/provisioned-by';

export const CLAIMS = builtInType('v1', 'PersistentVolumeClaim', 'persistentvolumeclaims', true);
export const VOLUMES = builtInType('v1', 'PersistentVolume', 'persistentvolumes', false);
export const CLASSES = builtInType('storage.k8s.io/v1', 'StorageClass', 'storageclasses.storage.k8s.io', false);

export interface Claim extends KubeObject {
  spec: {
    accessModes: string[];
    resources: {requests: {storage: string}};
    storageClassName?: string;
    volumeMode?: string;
    volumeName?: string;
  };
  status?: {phase?: string; capacity?: {storage?: string}};
}

export interface Volume extends KubeObject {
  spec: {storageClassName?: string; persistentVolumeReclaimPolicy?: string};
}

export interface StorageClass extends KubeObject {
  reclaimPolicy?: string;
}

/** The annotation is the older way to say it, and wins. Empty means that the claim wants a volume of no class. */
export function classOf({metadata, spec}: Claim | Volume): string {
  return metadata.annotations?.['volume.beta.kubernetes.io/storage-class'] ?? spec.storageClassName ?? '';
}

export function isProvisioned({metadata}: Volume): boolean {
  return metadata.annotations?.[PROVISIONED_BY] === PROVISIONER;
}

export function classObject(name: string, annotations: Record<string, string> = {}): JsonMap {
  return {metadata: {name, annotations}, provisioner: PROVISIONER, allowVolumeExpansion: true};
}

/** A volume that is reserved for the claim. It has no owner or label, so it is never taken for a target's child. */
export function volumeObject(claim: Claim, {reclaimPolicy}: StorageClass): JsonMap {
  const {name, namespace} = claim.metadata;
  const uid = uidOf(claim);
  return {
    metadata: {name: VOLUME_PREFIX + uid, annotations: {[PROVISIONED_BY]: PROVISIONER}},
    spec: {
      claimRef: {apiVersion: 'v1', kind: CLAIMS.kind, name, namespace, uid},
      accessModes: claim.spec.accessModes,
      capacity: {storage: claim.spec.resources.requests.storage},
      volumeMode: claim.spec.volumeMode,
      storageClassName: classOf(claim),
      persistentVolumeReclaimPolicy: reclaimPolicy,
      csi: {driver: PROVISIONER, volumeHandle: uid},
    },
  };
}
