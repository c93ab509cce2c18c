import {nameOf, type KubeObject} from '../../../model/object.js';
import {valueAt} from '../../../model/path.js';
import {mapOf} from '../../../kube/body-facts.js';
import {isCustom} from '../subject/definitions.js';
import type {UserObjects} from './user-objects.js';

/** What an object of these kinds does to objects that it doesn't name. */
const CLUSTER_WIDE: Array<[RegExp, string]> = [
  [/WebhookConfiguration$|AdmissionPolicyBinding$/, 'would admit, change or refuse your objects too'],
  [/^APIService$/, 'would change which server answers for its API group'],
  [/^FlowSchema$/, "would change how the server queues your clients' requests"],
  [/^PersistentVolume$/, 'could be bound by a claim of yours, and shares its storage with any original'],
  [/^Node$/, 'could be given your Pods'],
  [/^(?:ServiceCIDR|CSIDriver)$/, 'would apply to your Services or volumes too'],
];
const IS_DEFAULT_CLASS = /\/is-default-class$/;
const AGGREGATES = /^rbac\.authorization\.k8s\.io\/aggregate-to-/;

/** What the object does to the user's objects without naming or selecting them, as the rest of a sentence about it. */
export function wideEffectOf(object: KubeObject, user: UserObjects): string | undefined {
  const {kind, metadata} = object;
  if (isCustom(object)) return undefined;
  if (kind === 'ResourceQuota' || kind === 'LimitRange') return namespaceEffect(object, user);
  if (kind.endsWith('RoleBinding')) return bindingEffect(object, user);
  const isSet = (pattern: RegExp, values = {}): boolean =>
    Object.entries(values).some(([key, value]) => pattern.test(key) && value === 'true');
  if (object.globalDefault === true || isSet(IS_DEFAULT_CLASS, metadata.annotations))
    return 'would become the default class for your objects too';
  if (kind === 'ClusterRole' && isSet(AGGREGATES, metadata.labels))
    return 'would add its rules to the roles that your users have';
  return CLUSTER_WIDE.find(([kinds]) => kinds.test(kind))?.[1];
}

function namespaceEffect(object: KubeObject, user: UserObjects): string | undefined {
  const others = user.beside(object);
  const other = others.find(({kind}) => kind === 'Deployment' || kind === 'StatefulSet') ?? others[0];
  const applies = `would apply to everything in namespace ${object.metadata.namespace}`;
  if (other) return `${applies}, such as your ${nameOf(other)}`;
  return user.cannotList('Pod', object) ? `${applies}, whose Pods you may not list` : undefined;
}

function bindingEffect(binding: KubeObject, user: UserObjects): string | undefined {
  const own = binding.metadata.namespace;
  // In a scratch namespace it grants nothing that is the user's.
  if (own !== undefined && own !== user.sharedNamespace) return undefined;
  const subjects = valueAt(binding, ['subjects']);
  const granted = (Array.isArray(subjects) ? subjects.map(mapOf) : []).find(
    ({kind, name, namespace = own}) => kind !== 'ServiceAccount' || user.mayHaveAccount(namespace, name),
  );
  return granted && `would grant its role to your ${granted.kind as string} ${granted.name as string}`;
}
