import type {Role} from '../../history/entry.js';
import {isMap, type Json, type JsonMap, type KubeObject} from '../../history/object.js';
import {KEY_PREFIX} from '../../history/tool.js';
import {isFrameworkKey} from '../frameworks.js';
import {withoutTime} from '../timestamps.js';

/** A trial's objects at one moment. */
export interface Snapshot {
  aliases: Record<string, string>;
  objects: Array<{object: KubeObject; role: Role; seq: number}>;
}

/** An object with all that is bound to differ between trials taken out. */
export interface Normal {
  source: KubeObject;
  role: Role;
  seq: number;
  /** `Kind name`, or `Kind *` where the name is generated. Masks are kept by this. */
  key: string;
  generated: boolean;
  body: JsonMap;
}

export function aliased(text: string, aliases: Record<string, string>): string {
  return replaced(text, Object.entries(aliases));
}

function replaced(text: string, aliases: Array<[string, string]>): string {
  let result = text;
  for (const [own, placeholder] of aliases) if (result.includes(own)) result = result.replaceAll(own, placeholder);
  return result;
}

export function normalise(
  {aliases, objects}: Snapshot,
  isGenerated: (object: KubeObject, name: string) => boolean,
): Normal[] {
  const named = objects.map((each) => {
    const name = aliased(each.object.metadata.name, aliases);
    return {...each, name, generated: each.role === 'child' && isGenerated(each.object, name)};
  });
  // Only the UIDs of live objects get a placeholder, so a reference to a dead one shows as a difference.
  const placeholders = named.flatMap(({object: {kind, metadata}, generated}): Array<[string, string]> => [
    [metadata.uid ?? '', `<uid of ${kind}>`],
    [generated ? metadata.name : '', `<name of ${kind}>`],
  ]);
  const longestFirst = placeholders.filter(([text]) => text !== '').sort(([a], [b]) => b.length - a.length);
  const all = Object.entries({...Object.fromEntries(longestFirst), ...aliases});
  // A date that the user gave, such as an expiry, is a value like any other.
  const given = JSON.stringify(
    objects.map(({role, object: {metadata, status, ...content}}) => role !== 'child' && content),
  );
  return named.map(({object, role, seq, name, generated}) => {
    const {apiVersion, kind, metadata, ...rest} = object;
    const {labels, annotations, finalizers, ownerReferences} = metadata;
    const kept = {metadata: {labels, annotations, finalizers, ownerReferences}, ...rest} as unknown as Json;
    const body = (clean(kept, [], {aliases: all, given}) ?? {}) as JsonMap;
    return {source: object, role, seq, generated, key: `${kind} ${generated ? '*' : name}`, body};
  });
}

function clean(
  value: Json | undefined,
  path: string[],
  context: {aliases: Array<[string, string]>; given: string},
): Json | undefined {
  const {aliases, given} = context;
  const inStatus = path[0] === 'status';
  if (Array.isArray(value)) {
    if (path.at(-1) === 'conditions' && inStatus && value.every(isCondition)) {
      return clean(Object.fromEntries(value.map(({type, status}) => [type, status ?? 'Unknown'])), path, context);
    }
    const items = value.map((item) => clean(item, [...path, '*'], context) ?? (isMap(item) ? {} : item));
    return items.length > 0 ? items : undefined;
  }
  if (isMap(value)) {
    const entries = Object.entries(value).flatMap(([key, inner]): Array<[string, Json]> => {
      const dropped = key.startsWith(KEY_PREFIX) || isFrameworkKey(key) || (inStatus && key === 'observedGeneration');
      const cleaned = dropped ? undefined : clean(inner, [...path, key], context);
      return cleaned === undefined ? [] : [[replaced(key, aliases), cleaned]];
    });
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }
  // In a status, a zero is as good as an omission: which one is stored depends on how it was last written.
  if (value === null || (inStatus && !value)) return undefined;
  const timeless = withoutTime(value, path.at(-1), given);
  return typeof timeless === 'string' ? replaced(timeless, aliases) : timeless;
}

function isCondition(item: Json): item is JsonMap & {type: string} {
  return isMap(item) && typeof item.type === 'string';
}
