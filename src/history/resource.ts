import {Recent} from './recent.js';

/** Written all the time, and named after the objects that they are about. No tree holds them, and no rule judges them. */
export const CHATTER: ReadonlySet<string> = new Set(['events', 'events.events.k8s.io', 'leases.coordination.k8s.io']);

const COMPOUND_KINDS = [
  ...['ConfigMap', 'ResourceQuota', 'LimitRange', 'ServiceAccount', 'PersistentVolume', 'PersistentVolumeClaim'],
  ...['ReplicaSet', 'StatefulSet', 'DaemonSet', 'ControllerRevision', 'ReplicationController', 'CronJob'],
  ...['EndpointSlice', 'NetworkPolicy', 'PodDisruptionBudget', 'HorizontalPodAutoscaler', 'StorageClass'],
  ...['ClusterRole', 'RoleBinding', 'ClusterRoleBinding', 'CustomResourceDefinition', 'APIService'],
  ...['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'],
];

const guessed = new Recent<string>(1000);

/** The Kind of a resource, going by its name alone, for evidence that comes with no discovery. */
export function guessKind(resource: string): string {
  return guessed.obtain(resource, () => singularOf(resource));
}

function singularOf(resource: string): string {
  const [plural = ''] = resource.split('.', 1);
  if (plural === 'endpoints') return 'Endpoints';
  const singular = plural.replace(/ies$/, 'y').replace(/(ss|x|ch|sh)es$|(?<!s)s$/, '$1');
  return (
    COMPOUND_KINDS.find((kind) => kind.toLowerCase() === singular) ??
    singular.charAt(0).toUpperCase() + singular.slice(1)
  );
}
