import type {Edit} from '../model/diff.js';
import {isMap, type Json, type JsonMap, type KubeObject, type ManagedFields} from '../model/object.js';
import {valueAt, type Path} from '../model/path.js';
import {isTool} from '../model/tool.js';

const EDITS_TRIED = 4;

/**
 * Who probably made a change. A write takes ownership of the values that it changes, so their owner is the best hint.
 * A removal leaves no owner; then only an entry whose time moved can tell.
 */
export function likelyWriter(before: KubeObject, after: KubeObject, edits: Edit[]): string | undefined {
  const entries = after.metadata.managedFields ?? [];
  const touched = (entry: ManagedFields): boolean =>
    !before.metadata.managedFields?.some(
      (old) => old.manager === entry.manager && old.subresource === entry.subresource && old.time === entry.time,
    );
  for (const edit of edits.filter(({after: value}) => value !== undefined).slice(0, EDITS_TRIED)) {
    const owners = entries.filter(({fieldsV1}) => owns(fieldsV1, after, edit.segments));
    if (owners.length > 0) return (owners.find(touched) ?? newest(owners))?.manager;
  }
  return entries.find(touched)?.manager;
}

export function creatorOf(object: KubeObject): string | undefined {
  const entries = (object.metadata.managedFields ?? []).filter((entry) => !entry.subresource);
  const adopter = entries.find(({fieldsV1}) => valueAt(fieldsV1, ['f:metadata', 'f:ownerReferences']) !== undefined);
  return (adopter ?? entries[0])?.manager;
}

export function statusWritersOf(object: KubeObject): string[] {
  return (object.metadata.managedFields ?? []).flatMap(({manager, fieldsV1}) =>
    manager !== undefined && fieldsV1?.['f:status'] !== undefined ? [manager] : [],
  );
}

/** Whether someone other than the tool set this field. */
export function isOwnedByController(object: KubeObject, path: Path): boolean {
  const owners = (object.metadata.managedFields ?? []).filter(({fieldsV1}) => owns(fieldsV1, object, path));
  return owners.length > 0 && !owners.some(({manager}) => isTool(manager));
}

/** kubectl's own field managers: a person or a script, never a controller. */
export function isKubectl(writer: string | undefined): boolean {
  return writer !== undefined && /^kubectl(?:$|-)/.test(writer);
}

export function newest(entries: ManagedFields[]): ManagedFields | undefined {
  return entries.toSorted((a, b) => (b.time ?? '').localeCompare(a.time ?? ''))[0];
}

function owns(fields: JsonMap | undefined, object: KubeObject, path: Path): boolean {
  let node: Json | undefined = fields;
  for (const [depth, segment] of path.entries()) {
    if (!isMap(node)) return false;
    const keys: string[] = Object.keys(node);
    // An empty set below the top is an atomic value, owned whole.
    if (depth > 0 && keys.length === 0) return true;
    const key =
      typeof segment === 'string' ? `f:${segment}` : keys.find(namesItem(valueAt(object, path.slice(0, depth + 1))));
    node = key === undefined ? undefined : node[key];
  }
  return node !== undefined;
}

/** List items are named by their key fields (`k:{"name":"web"}`) or by their value (`v:"a"`). */
function namesItem(item: Json | undefined): (key: string) => boolean {
  return (key) => {
    if (key.startsWith('v:')) return key.slice(2) === JSON.stringify(item);
    if (!key.startsWith('k:') || !isMap(item)) return false;
    return Object.entries(JSON.parse(key.slice(2)) as JsonMap).every(([field, value]) => item[field] === value);
  };
}
