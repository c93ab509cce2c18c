import {isMap, type Json, type KubeObject} from './object.js';
import {formatPath, type Path} from './path.js';

export type ChangeClass = 'spec' | 'data' | 'status' | 'metadata-only';

/** `before` is absent for a field that was added, and `after` for one that was removed. */
export interface FieldChange {
  path: string;
  before?: Json;
  after?: Json;
}

export interface Edit extends FieldChange {
  segments: Path;
}

/** The API server changes these with every write, so they say nothing about what was written. */
const BOOKKEEPING = new Set(['resourceVersion', 'managedFields', 'generation']);
const DATA = new Set(['data', 'binaryData', 'stringData']);

/** The smallest fields that differ. A map that is added or removed is listed key by key; a list, item by item. */
export function diffObjects(before: KubeObject, after: KubeObject): Edit[] {
  const edits: Edit[] = [];
  walk(before as unknown as Json, after as unknown as Json, [], edits);
  return edits;
}

function walk(before: Json | undefined, after: Json | undefined, at: Array<string | number>, edits: Edit[]): void {
  const descend = (key: string | number, was: Json | undefined, now: Json | undefined): void => {
    if (was === now || (at.length === 1 && at[0] === 'metadata' && BOOKKEEPING.has(key as string))) return;
    at.push(key);
    walk(was, now, at, edits);
    at.pop();
  };
  const inList = typeof at[at.length - 1] === 'number';
  const was = before === undefined && !inList && isFilledMap(after) ? {} : before;
  const now = after === undefined && !inList && isFilledMap(before) ? {} : after;
  if (isMap(was) && isMap(now)) {
    for (const key in was) descend(key, was[key], Object.hasOwn(now, key) ? now[key] : undefined);
    for (const key in now) if (!Object.hasOwn(was, key)) descend(key, undefined, now[key]);
  } else if (Array.isArray(was) && Array.isArray(now)) {
    for (let index = 0; index < Math.max(was.length, now.length); index++) descend(index, was[index], now[index]);
  } else {
    edits.push({path: formatPath(at), segments: [...at], before, after});
  }
}

function isFilledMap(value: Json | undefined): boolean {
  return isMap(value) && Object.keys(value).length > 0;
}

/** Any other top-level field, such as a Role's `rules`, holds desired state and counts as spec. */
export function classOfPath([top]: Path): ChangeClass {
  if (top === 'metadata') return 'metadata-only';
  if (top === 'status') return 'status';
  return DATA.has(top as string) ? 'data' : 'spec';
}

export function isContent(changeClass: ChangeClass | undefined): boolean {
  return changeClass === 'spec' || changeClass === 'data';
}

/** Uses the diff, not the generation: on some kinds an annotation bumps the generation, and on others nothing does. */
export function classOfChange(edits: Edit[]): ChangeClass {
  const classes = new Set(edits.map((edit) => classOfPath(edit.segments)));
  return (['spec', 'data', 'status'] as const).find((name) => classes.has(name)) ?? 'metadata-only';
}
