import type {KubeObject} from '../model/object.js';

const ORPHAN = 'orphan';

/**
 * If a controller has adopted one of the user's objects, no deletion may cascade. Removing the ownerReference first
 * would not work, because the controller would restore it.
 */
export function propagationOf(orphans: boolean): {propagationPolicy: string} {
  return {propagationPolicy: orphans ? 'Orphan' : 'Background'};
}

/**
 * Splits an object's finalizers into those that may be force-removed, and the garbage collector's `orphan`, which
 * protects adopted objects.
 */
export function finalizersOf({metadata}: KubeObject, orphans: boolean): {forced: string[]; kept: string[]} {
  const all = metadata.finalizers ?? [];
  const kept = all.filter((name) => orphans && name === ORPHAN);
  return {forced: all.filter((name) => !kept.includes(name)), kept};
}
