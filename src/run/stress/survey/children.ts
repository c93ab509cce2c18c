import {classOfPath, isContent} from '../../../model/diff.js';
import {isMap, refOf, type KubeObject} from '../../../model/object.js';
import {formatPath, parsePath, valueAt, type Path} from '../../../model/path.js';
import type {Difference} from '../../../judge/end-state/compare.js';
import type {NormalisedObject} from '../../../judge/end-state/normalise.js';
import {isDeclared} from '../../../judge/fields.js';
import {isInactive, knownKind} from '../../../judge/kinds.js';
import type {Intent} from '../../../model/intent.js';
import type {ChildEdit} from '../plans/step.js';
import type {Child} from '../scenarios/scenario.js';

/** `effects` are how the children differ for other specs. `spared` are those that are created for the inputs alone. */
export function childrenOf(
  objects: NormalisedObject[],
  effects: Difference[],
  spared: string[],
  intent: Intent = {},
): Child[] {
  const target = objects.find(({role}) => role === 'target')?.source;
  if (!target || knownKind(target).runsOnce) return [];
  const retained = [...(intent.retained ?? []), ...objects.flatMap(({source}) => knownKind(source).retains ?? [])];
  // A grandchild is another controller's to repair.
  const direct = objects.filter(({role, key, source}) => {
    const owned = source.metadata.ownerReferences?.every(({uid}) => uid === target.metadata.uid) ?? true;
    return role === 'child' && owned && !spared.includes(key) && !isInactive(source) && !retained.includes(source.kind);
  });
  return [...new Map(direct.map((child) => [child.key, child])).values()].map(({key, source}) => ({
    key,
    // A finalizer may be there to stop just this.
    deletable: source.kind === 'Pod' || (source.metadata.finalizers ?? []).length === 0,
    edits: editsOf(
      source,
      effects.filter(({objectKey}) => objectKey === key),
      intent,
    ),
  }));
}

function editsOf(source: KubeObject, effects: Difference[], {enforced = [], ignore}: Intent): ChildEdit[] {
  const declared = enforced.flatMap((rule) => {
    const named = parsePath(rule.path)?.map((segment) => (segment === '*' ? 0 : segment));
    const path = named && isDeclared(refOf(source), named, [rule]) ? firstLeaf(source, named) : undefined;
    return path ? [{path}] : [];
  });
  if (knownKind(source).unenforced) return declared;
  // Another spec's value is sure to be valid, and shows that the field is the controller's.
  const followed = effects.flatMap(({segments: path, expected, actual}) => {
    const plain =
      typeof actual === 'number' ||
      typeof actual === 'boolean' ||
      (typeof actual === 'string' && !actual.includes('<'));
    return plain && expected !== undefined && isContent(classOfPath(path)) ? [{path, value: actual}] : [];
  });
  const guessed = [firstLeaf(source, ['data']), firstLeaf(source, ['spec', 'replicas'])].flatMap((path) =>
    path ? [{path}] : [],
  );
  const usual = [...followed, ...guessed].find(({path}) => !isDeclared(refOf(source), path, ignore));
  return [...new Map([...declared, ...(usual ? [usual] : [])].map((edit) => [formatPath(edit.path), edit])).values()];
}

function firstLeaf(object: KubeObject, path: Path): Path | undefined {
  const value = valueAt(object, path);
  const [first] = Array.isArray(value) ? value.keys() : isMap(value) ? Object.keys(value) : [];
  if (first !== undefined) return firstLeaf(object, [...path, first]);
  return value === undefined || typeof value === 'object' ? undefined : path;
}
