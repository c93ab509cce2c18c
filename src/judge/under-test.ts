import {groupOf, type KubeObject} from '../model/object.js';
import type {Tree} from './tree.js';
import type {ObjectStore} from './object-store.js';
import {creatorOf} from './writer.js';
import type {Client} from './writes/clients.js';

/** The field manager that all of Kubernetes' own controllers share. */
const KUBERNETES = 'kube-controller-manager';

/** Whether a trial's findings may be about this client. In a watch they may be about any client. */
export function isUnderTest(store: ObjectStore, tree: Tree, client: Client): boolean {
  if (!tree.trial) return true;
  return store.hasTap ? client.tapped : client.manager !== KUBERNETES || testsKubernetes(store, tree);
}

/** Whether the controller under test is one of Kubernetes' own: no command was given, and the target is built in. */
export function testsKubernetes(store: ObjectStore, {target}: Tree): boolean {
  return !store.hasTap && !groupOf(target?.object ?? {apiVersion: ''}).includes('.');
}

export function isMadeByKubernetes(object: KubeObject): boolean {
  return creatorOf(object) === KUBERNETES;
}
