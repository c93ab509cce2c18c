import {rewriteTracked} from '../../model/conceal.js';
import type {Role} from '../../model/entry.js';
import {isMap, type Json, type JsonMap, type KubeObject} from '../../model/object.js';
import {KEY_PREFIX} from '../../model/tool.js';
import {isFrameworkKey} from '../frameworks.js';
import {mayBeBuiltIn, type Schemas, type Shape} from '../schemas.js';
import {withoutTime} from '../timestamps.js';

const EMPTY_SELECTOR = '<empty selector>';

/** A trial's objects at one moment. */
export interface Snapshot {
  aliases: Record<string, string>;
  objects: Array<{object: KubeObject; role: Role; seq: number}>;
  schemas?: Schemas;
}

/** An object without the parts that always differ between trials. */
export interface NormalisedObject {
  source: KubeObject;
  role: Role;
  seq: number;
  /** `Kind name`, or `Kind *` where the name is generated. Masks are kept by this. */
  key: string;
  generated: boolean;
  body: JsonMap;
  /** What its kind's schema says, if the history has it. */
  shape?: Shape;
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
  {aliases, objects, schemas}: Snapshot,
  isGenerated: (object: KubeObject, name: string) => boolean,
): NormalisedObject[] {
  const named = objects.map((each) => {
    const name = aliased(each.object.metadata.name, aliases);
    return {...each, name, generated: each.role === 'child' && isGenerated(each.object, name)};
  });
  // Only the UIDs of live objects get a placeholder, so a reference to a dead one shows as a difference.
  const placeholders = named.flatMap(({object: {kind, metadata}, generated}): Array<[string, string]> => [
    [metadata.uid ?? '', `<uid of ${kind}>`],
    [generated ? metadata.name : '', `<name of ${kind}>`],
  ]);
  // Objects of several kinds may share a name. Which kind it is called by must not depend on which was seen first.
  const longestFirst = placeholders
    .filter(([text]) => text !== '')
    .sort(([a, one], [b, other]) => b.length - a.length || one.localeCompare(other));
  const all = Object.entries({...Object.fromEntries(longestFirst), ...aliases});
  // A date that the user gave, such as an expiry, is a value like any other.
  const given = JSON.stringify(
    objects.map(({role, object: {metadata, status, ...content}}) => role !== 'child' && content),
  );
  return named.map(({object, role, seq, name, generated}) => {
    const {apiVersion, kind, metadata, ...rest} = object;
    const {labels, annotations, finalizers, ownerReferences} = metadata;
    const kept = {metadata: {labels, annotations, finalizers, ownerReferences}, ...rest} as unknown as Json;
    const shape = schemas?.of(object);
    const builtIn = !shape && mayBeBuiltIn(object);
    const body = (clean(kept, [], {aliases: all, given, builtIn}) ?? {}) as JsonMap;
    const key = `${kind} ${generated ? '*' : name}`;
    return {source: object, role, seq, generated, key, body, shape};
  });
}

function clean(
  value: Json | undefined,
  path: string[],
  context: {aliases: Array<[string, string]>; given: string; builtIn: boolean},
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
      return cleaned === undefined ? [] : [[rewriteTracked(key, (text) => replaced(text, aliases)), cleaned]];
    });
    if (entries.length > 0) return Object.fromEntries(entries);
    // An empty selector selects everything, and an absent one nothing.
    const selectsAll = context.builtIn && /selector$/i.test(path.at(-1) ?? '') && Object.keys(value).length === 0;
    return selectsAll ? EMPTY_SELECTOR : undefined;
  }
  // In a status, a zero value equals an absent field: which one is stored depends on how it was last written.
  if (value === null || (inStatus && !value)) return undefined;
  if (typeof value !== 'string') return withoutTime(value, path.at(-1), given);
  return rewriteTracked(value, (text) => replaced(withoutTime(text, path.at(-1), given) as string, aliases));
}

function isCondition(item: Json): item is JsonMap & {type: string} {
  return isMap(item) && typeof item.type === 'string';
}
