import type {KubeObject} from '../history/object.js';

const ORPHAN = 'orphan';

/**
 * Where a controller has adopted somebody else's object, no deletion may cascade. Taking the owner reference off first
 * would not do: the controller would put it back.
 */
export function propagationOf(orphans: boolean): {propagationPolicy: string} {
  return {propagationPolicy: orphans ? 'Orphan' : 'Background'};
}

/** An object's finalizers: those that may be removed for a controller, and the garbage collector's, which spares those. */
export function finalizersOf({metadata}: KubeObject, orphans: boolean): {forced: string[]; kept: string[]} {
  const all = metadata.finalizers ?? [];
  const kept = all.filter((name) => orphans && name === ORPHAN);
  return {forced: all.filter((name) => !kept.includes(name)), kept};
}
