import pluralize from 'pluralize';
import {Recent} from './recent.js';

/** Events and Leases are written constantly, and are named after other objects. They are never followed or judged. */
export const NOISY_RESOURCES: ReadonlySet<string> = new Set([
  'events',
  'events.events.k8s.io',
  'leases.coordination.k8s.io',
]);

/** Built-in Kinds with more than one capital letter, which a lower-case resource name doesn't show. */
const COMPOUND_KINDS = [
  ...['ConfigMap', 'ResourceQuota', 'LimitRange', 'ServiceAccount', 'PersistentVolume', 'PersistentVolumeClaim'],
  ...['ReplicaSet', 'StatefulSet', 'DaemonSet', 'ControllerRevision', 'ReplicationController', 'CronJob'],
  ...['EndpointSlice', 'NetworkPolicy', 'PodDisruptionBudget', 'HorizontalPodAutoscaler', 'StorageClass'],
  ...['ClusterRole', 'RoleBinding', 'ClusterRoleBinding', 'CustomResourceDefinition', 'APIService'],
  ...['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'],
];

const guessed = new Recent<string>(1000);

/** Guesses a resource's Kind from its name, for evidence such as an audit log, where API discovery is not available. */
export function guessKind(resource: string): string {
  return guessed.obtain(resource, () => kindFromName(resource));
}

function kindFromName(resource: string): string {
  const [plural = ''] = resource.split('.', 1);
  if (plural === 'endpoints') return 'Endpoints';
  const singular = pluralize.singular(plural);
  return (
    COMPOUND_KINDS.find((kind) => kind.toLowerCase() === singular) ??
    singular.charAt(0).toUpperCase() + singular.slice(1)
  );
}

/** What a leader election was held in, before there were Leases. */
export const OLD_LOCKS: ReadonlySet<string> = new Set(['configmaps', 'endpoints']);
