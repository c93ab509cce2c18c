import type {KubeObject} from '../history/object.js';

/** Deeper parts are left alone, since an object may be deep enough to overflow the stack. */
const DEEPEST = 32;

type Parts = Record<string | number, unknown>;

/**
 * Puts the parts of an object's last version in place of the equal ones of its next. Most of each new version is then
 * garbage at once, which costs almost nothing to collect, and a diff can pass over those parts. Says if all are equal.
 */
export function shareParts(next: object, last: object, levels = DEEPEST): boolean {
  if (levels === 0 || Array.isArray(next) !== Array.isArray(last)) return false;
  let equal = true;
  let count = 0;
  if (Array.isArray(next)) {
    for (; count < next.length; count++) equal = share(next, last, count, levels) && equal;
    return equal && count === (last as unknown[]).length;
  }
  for (const key in next) {
    equal = Object.hasOwn(last, key) && share(next, last, key, levels) && equal;
    count++;
  }
  return equal && count === Object.keys(last).length;
}

/** Field managers come in the order of their last writes, so each one's fields are looked for by name. */
export function shareManagedFields({metadata: next}: KubeObject, {metadata: last}: KubeObject): void {
  for (const entry of next.managedFields ?? []) {
    const was = last.managedFields?.find(
      (old) => old.manager === entry.manager && old.subresource === entry.subresource,
    );
    if (was?.fieldsV1 && entry.fieldsV1) share(entry, was, 'fieldsV1', DEEPEST);
  }
}

function share(next: object, last: object, key: string | number, levels: number): boolean {
  const [now, was] = [(next as Parts)[key], (last as Parts)[key]];
  const equal = now === was || (isNested(now) && isNested(was) && shareParts(now, was, levels - 1));
  if (equal) (next as Parts)[key] = was;
  return equal;
}

function isNested(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}
