import type {KubeObject} from '../../../model/object.js';

/** Whether some text in `object`, outside its metadata, is the other's name, alone or as `namespace/name`. */
export function refersTo(object: KubeObject, other: KubeObject): boolean {
  const {name} = other.metadata;
  const {apiVersion, kind, metadata, ...content} = object;
  const holds = (value: unknown): boolean =>
    typeof value === 'string'
      ? value === name || value.endsWith(`/${name}`)
      : typeof value === 'object' && value !== null && Object.values(value).some(holds);
  return object !== other && holds([content, metadata.annotations]);
}

/** Those of the candidates that `object` refers to, directly or through others of them. */
export function referredFrom(object: KubeObject, candidates: KubeObject[]): Set<KubeObject> {
  const found = new Set([object]);
  for (const each of found) for (const other of candidates) if (refersTo(each, other)) found.add(other);
  found.delete(object);
  return found;
}
