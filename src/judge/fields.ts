import type {FieldRule} from '../model/intent.js';
import type {ObjectRef} from '../model/object.js';
import {isUnder, parsePath, type Path} from '../model/path.js';

const parsed = new Map<string, Path | undefined>();

/** Whether `path` is one of `fields` or lies under one. */
export function isAmong(path: Path, fields: readonly string[] = []): boolean {
  return fields.some((field) => {
    if (!parsed.has(field)) parsed.set(field, parsePath(field));
    const prefix = parsed.get(field);
    return prefix !== undefined && isUnder(path, prefix);
  });
}

export function isDeclared(object: ObjectRef, path: Path, rules: readonly FieldRule[] = []): boolean {
  return rules.some(
    (rule) =>
      (rule.kind ?? object.kind) === object.kind &&
      (rule.name ?? object.name) === object.name &&
      isAmong(path, [rule.path]),
  );
}
