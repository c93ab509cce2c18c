import type {KubeObject} from '../../../model/object.js';
import type {Path} from '../../../model/path.js';
import {textOf} from '../../../kube/body-facts.js';
import {isCustom} from '../subject/definitions.js';
import {fieldsOf, type TextField} from './fields.js';
import {namespacesNamedBy} from './other-namespaces.js';
import type {UserObjects} from './user-objects.js';

/** A field that names an object of the user's. */
interface Reference {
  path: Path;
  /** With no apiVersion if its kind can't be listed, so that it may not exist. */
  to: KubeObject;
}

/** Kinds that are only ever read by the objects that name them. */
const ONLY_READ = /Class$|^(?:Cluster)?Role$/;
const REFERS = /(?:ref|reference)s?$/i;
const NAMES = /(?:name|ref|reference)s?$/i;
/** Words that stand for an object of any kind. */
const ANY_OBJECT = /^(?:spec|target|source|parent|owner|workload|resource|object|app|application)s?$/;

/**
 * The references in a copy that lives in `namespace`. What a Pod only reads, such as a mounted Secret, is not among
 * them.
 */
export function referencesIn(object: KubeObject, namespace: string, user: UserObjects): Reference[] {
  const texts = [...fieldsOf(object)].filter((field): field is TextField => typeof field.value === 'string');
  return texts
    .filter((field) => !isOnlyRead(object, field))
    .flatMap((field) => {
      const namespaces = namespacesNamedBy(field, namespace, user).map((to) => ({path: field.path, to}));
      return namespaces.length > 0 ? namespaces : (objectNamedBy(field, object, namespace, user) ?? []);
    });
}

function isOnlyRead(object: KubeObject, {path, key, parent, value, holder, inPodSpec}: TextField): boolean {
  if (/image|repository|^(?:kind|apiVersion|apiGroup)$/i.test(key) || path.includes('matchLabels')) return true;
  if (key === 'claimName' && inPodSpec) return holder.readOnly === true;
  if (/labels$/i.test(parent)) return !isReferringLabel(object, path, value);
  if (isCustom(object)) return path.includes('affinity') || (inPodSpec && /^serviceAccount/.test(key));
  // A binding's subjects are checked with the other wide effects.
  return inPodSpec || /^(?:NetworkPolicy|ServiceAccount|StatefulSet|\w*Role|\w*RoleBinding)$/.test(object.kind);
}

/** A custom resource may name its parent in a label. A label that repeats the object's own name only describes it. */
function isReferringLabel(object: KubeObject, [root, , key]: Path, value: string): boolean {
  if (root !== 'metadata') return false;
  if (key === 'kubernetes.io/service-name') return true;
  return (
    isCustom(object) &&
    !String(key).startsWith('app.kubernetes.io/') &&
    !`${object.metadata.name}-`.startsWith(`${value}-`)
  );
}

function objectNamedBy(field: TextField, from: KubeObject, own: string, user: UserObjects): Reference | undefined {
  const {path, key, value, holder} = field;
  if ((textOf(holder.namespace) ?? own) !== own) return undefined;
  const [, prefix, name = value] = /^([^/]+)\/([^/]+)$/.exec(value) ?? [];
  const named = user
    .seenFrom(from)
    .filter(({kind, metadata}) => metadata.name === name && !ONLY_READ.test(kind) && kind !== 'Namespace');
  const kind = key === 'name' ? textOf(holder.kind) : undefined;
  if (kind !== undefined && user.cannotList(kind, from) && !ONLY_READ.test(kind))
    return {path, to: {apiVersion: '', kind, metadata: {name}}};
  const to =
    kind !== undefined
      ? named.find((each) => each.kind.toLowerCase() === kind.toLowerCase())
      : prefix === undefined
        ? likeliest(field, named)
        : named.find((each) => prefix === own || prefix.toLowerCase().startsWith(each.kind.toLowerCase()));
  return to && {path, to};
}

/** Goes by the words of the key, since a schema doesn't say which fields are references. */
function likeliest({path, key, parent}: TextField, named: KubeObject[]): KubeObject | undefined {
  const isInMetadata = /labels$|annotations$/i.test(parent);
  const own = key.slice(key.lastIndexOf('/') + 1);
  const words = (/^(?:name|ref)s?$/.test(own) && !isInMetadata ? parent : own).replace(/[^a-z]/gi, '').toLowerCase();
  const isNaming = NAMES.test(own);
  const hinted = named.find((each) => wordsFor(each, isNaming).some((word) => words.includes(word)));
  if (hinted || isInMetadata || path.includes('selector')) return hinted;
  // A key such as secretName says which kind it means, and no object of that kind has this name.
  if (/secret|configmap|claim|account|class|^(?:container|port|env|volume|header)/.test(words)) return undefined;
  const namespaced = named.filter((each) => each.metadata.namespace !== undefined || isCustom(each));
  if (REFERS.test(words) || ANY_OBJECT.test(words.replace(NAMES, ''))) return namespaced[0];
  return isNaming
    ? namespaced.find((each) => isCustom(each) || each.metadata.ownerReferences?.some(isCustom))
    : undefined;
}

/** `claim` for a PersistentVolumeClaim, and `cluster` for a DatabaseCluster. */
function wordsFor(object: KubeObject, isNaming: boolean): string[] {
  const {kind} = object;
  const last = /[A-Z][a-z]+$/.exec(kind)?.[0] ?? kind;
  const short = kind === 'PersistentVolumeClaim' ? ['claim', 'pvc'] : isNaming || isCustom(object) ? [last] : [];
  return [kind, ...short].map((word) => word.toLowerCase());
}
