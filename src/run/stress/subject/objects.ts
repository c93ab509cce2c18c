import {isMap, type Json, type JsonMap, type KubeObject} from '../../../model/object.js';
import {mapOf} from '../../../kube/body-facts.js';
import {UserError} from '../../../model/user-error.js';
import {lineOf, type PlacedDocument} from './documents.js';
import {isKustomization} from './kustomization.js';
import {formatOrigin, withOrigin, type Origin} from './origin.js';

/** Where the value that starts at this line of the text was written. */
export type Locate = (line: number, value: Json) => Origin;

/** The objects in a manifest's documents, with lists unpacked. Each has its origin, and so has each error. */
export function objectsOf(documents: PlacedDocument[], locate: Locate): KubeObject[] {
  return documents.flatMap(({value, line}) => objectsIn(value, line, locate));
}

function objectsIn(given: Json | undefined, near: number, locate: Locate, type: JsonMap = {}): KubeObject[] {
  if (given === null || given === undefined) return [];
  const line = lineOf(given) ?? near;
  if (Array.isArray(given)) return given.flatMap((item) => objectsIn(item, line, locate));
  const value = isMap(given) ? {...type, ...given} : given;
  const {apiVersion, kind, items} = mapOf(value);
  const isList = typeof kind === 'string' && kind.endsWith('List') && (Array.isArray(items) || items === null);
  if (isList && typeof apiVersion === 'string') {
    // The API server leaves the type out of a list's items.
    const itemType = kind === 'List' ? {} : {apiVersion, kind: kind.slice(0, -'List'.length)};
    return (items ?? []).flatMap((item) => objectsIn(item, line, locate, itemType));
  }
  const [origin, problem] = [locate(line, value), problemWith(value)];
  if (problem) throw new UserError(`${formatOrigin(origin)}: ${problem}.`);
  return [withOrigin(value as unknown as KubeObject, origin)];
}

function problemWith(value: Json): string | undefined {
  if (isKustomization(value) && ('resources' in value || 'apiVersion' in value)) {
    return 'it is a kustomization, not a manifest. Give its folder to -k';
  }
  const {apiVersion, kind, metadata} = mapOf(value);
  if (typeof apiVersion !== 'string' || typeof kind !== 'string') {
    const lacks = [typeof apiVersion !== 'string' && 'an apiVersion', typeof kind !== 'string' && 'a kind'];
    return `it is not a Kubernetes object. Give it ${lacks.filter(Boolean).join(' and ')}`;
  }
  const {name, generateName, namespace, labels, annotations, ownerReferences} = mapOf(metadata);
  for (const [key, given] of Object.entries({name, generateName, namespace})) {
    if (typeof (given ?? '') !== 'string') return `the ${kind}'s ${key} is not text. Put it in quotes`;
  }
  for (const [key, given] of Object.entries({labels, annotations})) {
    if (!isMap(given ?? {})) return `the ${kind}'s ${key} are not a map. Write them as KEY: VALUE`;
  }
  const owners = ownerReferences ?? [];
  if (!Array.isArray(owners) || !owners.every(isMap)) {
    return `the ${kind}'s ownerReferences are not a list of maps. Fix them, or remove them`;
  }
  return name || generateName ? undefined : `the ${kind} has no name. Give it a metadata.name`;
}
