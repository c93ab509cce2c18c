import {isMap, type Json} from '../model/object.js';
import {valueAt, type Path} from '../model/path.js';
import type {Member, Tree} from './tree.js';
import {isMadeByKubernetes} from './under-test.js';

/** Names that many unrelated fields have. The name of the object around them must match too. */
const COMMON = /^(?:name|namespace|type|kind|key|value|path|port|mode|enabled?|size|spec|template|config|data|extra)$/;

/** A field of a child. */
export interface Namesake {
  child: Member;
  path: Path;
  value: Json;
}

/** A child's field with the name and shape of the target's at `path`, unless some child has the target's value there. */
export function namesakeOf(tree: Tree, path: Path): Namesake | undefined {
  const value = valueAt(tree.target?.object, path);
  const keys = keysOf(path);
  // Nothing promises that a label of the target's is passed on.
  if (value === undefined || path[0] === 'metadata') return undefined;
  const ending = keys.slice(COMMON.test(keys.at(-1) ?? '') ? -2 : -1).join('.');
  const made = tree.children().filter(({object}) => !isMadeByKubernetes(object));
  const named = made
    .flatMap((child) => fieldsIn(child, ['spec'], valueAt(child.object, ['spec'])))
    .filter(
      (field) => `.${keysOf(field.path).join('.')}`.endsWith(`.${ending}`) && typeof field.path.at(-1) === 'string',
    );
  if (named.some((field) => holds(field.value, value))) return undefined;
  return named.find((field) => shapeOf(field.value) === shapeOf(value));
}

function keysOf(path: Path): string[] {
  return path.filter((segment) => typeof segment === 'string');
}

function fieldsIn(child: Member, path: Path, value: Json | undefined): Namesake[] {
  if (value === undefined) return [];
  const inner = Array.isArray(value) ? [...value.entries()] : isMap(value) ? Object.entries(value) : [];
  return [{child, path, value}, ...inner.flatMap(([key, each]) => fieldsIn(child, [...path, key], each))];
}

function shapeOf(value: Json): string {
  return Array.isArray(value) ? 'list' : typeof value;
}

/** Whether `whole` has all that `part` has. The server adds defaults, and a controller items of its own. */
function holds(whole: Json | undefined, part: Json | undefined): boolean {
  if (Array.isArray(part)) return Array.isArray(whole) && part.every((item) => whole.some((each) => holds(each, item)));
  if (isMap(part)) return isMap(whole) && Object.entries(part).every(([key, inner]) => holds(whole[key], inner));
  return whole === part;
}
