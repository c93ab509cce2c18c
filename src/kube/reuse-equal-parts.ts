import type {KubeObject} from '../model/object.js';

/** Deeper parts are left alone, since an object may be deep enough to overflow the stack. */
const MAX_DEPTH = 32;

type Parts = Record<string | number, unknown>;

/**
 * Replaces each part of `next` that equals the same part of `last` with a reference to that one. The copies become
 * garbage at once, which is cheap to collect, and a diff can skip identical references. Returns whether all are equal.
 */
export function reuseEqualParts(next: object, last: object, levels = MAX_DEPTH): boolean {
  if (levels === 0 || Array.isArray(next) !== Array.isArray(last)) return false;
  let equal = true;
  let count = 0;
  if (Array.isArray(next)) {
    for (; count < next.length; count++) equal = reuse(next, last, count, levels) && equal;
    return equal && count === (last as unknown[]).length;
  }
  for (const key in next) {
    equal = Object.hasOwn(last, key) && reuse(next, last, key, levels) && equal;
    count++;
  }
  return equal && count === Object.keys(last).length;
}

/** managedFields is sorted by the time of the last write, so entries are matched by manager and not by index. */
export function reuseManagedFields({metadata: next}: KubeObject, {metadata: last}: KubeObject): void {
  for (const entry of next.managedFields ?? []) {
    const was = last.managedFields?.find(
      (old) => old.manager === entry.manager && old.subresource === entry.subresource,
    );
    if (was?.fieldsV1 && entry.fieldsV1) reuse(entry, was, 'fieldsV1', MAX_DEPTH);
  }
}

function reuse(next: object, last: object, key: string | number, levels: number): boolean {
  const [now, was] = [(next as Parts)[key], (last as Parts)[key]];
  const equal = now === was || (isNested(now) && isNested(was) && reuseEqualParts(now, was, levels - 1));
  if (equal) (next as Parts)[key] = was;
  return equal;
}

function isNested(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}
