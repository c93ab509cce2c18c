import {classOfPath, isContent} from '../../history/diff.js';
import {isMap, refOf, type Json, type KubeObject} from '../../history/object.js';
import {formatPath, parsePath, valueAt, type Path} from '../../history/path.js';
import type {Difference} from '../../judge/end-state/compare.js';
import {aliased, type Normal} from '../../judge/end-state/normalise.js';
import {isDeclared} from '../../judge/fields.js';
import {isInactive, knownKind} from '../../judge/kinds.js';
import type {Intent} from '../../history/intent.js';
import type {Copy, Live} from '../lab/copy.js';

export interface ChildEdit {
  path: Path;
  /** Absent to have the value that is there changed a little. */
  value?: Json;
}

/** A child that the controller should look after. */
export interface Child {
  /** `Kind name`, or `Kind *` for any with a generated name. */
  key: string;
  deletable: boolean;
  edits: ChildEdit[];
}

/** `effects` are how the children differ for other specs. `spared` are those that the inputs alone bring. */
export function childrenOf(objects: Normal[], effects: Difference[], spared: string[], intent: Intent = {}): Child[] {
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

export function findChild({key}: Child, {live, site}: Copy): Live | undefined {
  return [...live.values()].find(({role, object}) => {
    const names = [`${object.kind} *`, `${object.kind} ${aliased(object.metadata.name, site.aliases)}`];
    return (
      role === 'child' && names.includes(key) && !isInactive(object) && object.metadata.deletionTimestamp === undefined
    );
  });
}

export function editedValue(object: KubeObject, {path, value}: ChildEdit): Json {
  const current = valueAt(object, path);
  if (value !== undefined) return value;
  if (typeof current === 'number') return current + 1;
  if (typeof current === 'boolean') return !current;
  return object.kind === 'Secret' ? Buffer.from('drifted').toString('base64') : 'drifted';
}
