import {diffObjects, type Edit} from '../model/diff.js';
import {isMap, type Json, type KubeObject} from '../model/object.js';
import {formatPath, isUnder, valueAt, type Path} from '../model/path.js';
import {mismatches} from './end-state/mismatch.js';

/** Where the object has a Pod template. It goes by the shape, so it finds those of custom workloads too. */
export function podTemplatesIn(object: KubeObject): Path[] {
  const find = (value: Json | undefined, at: Path): Path[] => {
    if (Array.isArray(value)) return value.flatMap((item, index) => find(item, [...at, index]));
    if (!isMap(value)) return [];
    if (Array.isArray(valueAt(value, ['spec', 'containers']))) return [at];
    return Object.entries(value).flatMap(([key, inner]) => find(inner, [...at, key]));
  };
  // A Pod is its own template, but its labels and annotations can change with no restart.
  return object.kind === 'Pod' ? [['spec', 'containers']] : find(valueAt(object, ['spec']), ['spec']);
}

/** How the Pod templates of two objects differ. An item that was put into a list is one edit, and not one for each that moved. */
export function templateEdits(before: KubeObject, after: KubeObject): Edit[] {
  const templates = [before, after].flatMap(podTemplatesIn);
  const isInTemplate = ({segments}: Pick<Edit, 'segments'>): boolean => templates.some((at) => isUnder(segments, at));
  const exact = diffObjects(before, after).filter(isInTemplate);
  if (exact.length === 0) return [];
  const [was, now] = [before, after].map((object) => ({spec: valueAt(object, ['spec']) ?? null}));
  const byKey = mismatches(was, now, () => false)
    .filter(isInTemplate)
    .map(({segments, expected, actual}) => ({segments, path: formatPath(segments), before: expected, after: actual}));
  // A new order changes the template's hash, even where it means nothing.
  return byKey.length > 0 ? byKey : exact;
}
