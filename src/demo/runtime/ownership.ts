import {uidOf, type KubeObject, type OwnerReference} from '../../model/object.js';

export function referenceTo(owner: KubeObject): OwnerReference {
  return {
    apiVersion: owner.apiVersion,
    kind: owner.kind,
    name: owner.metadata.name,
    uid: uidOf(owner),
    controller: true,
  };
}

export function controllerOf(child: KubeObject | undefined): OwnerReference | undefined {
  return child?.metadata.ownerReferences?.find((owner) => owner.controller);
}
