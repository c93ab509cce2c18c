import type {WriteSeen} from '../model/entry.js';
import type {Write} from '../model/write.js';

/**
 * Whether this is a 409 known only from a controller's log or an Event. We didn't see the request, and the namespace
 * may be missing.
 */
export function isIndirect({source}: Write): boolean {
  return source === 'logs' || source === 'events';
}

/** Drops the owners of an indirect write: they are an Event's involvedObject, which is only used to find the tree. */
export function writeEntryOf(write: Write, tree: string | undefined): WriteSeen {
  const {owners, ...withoutOwners} = write;
  return {type: 'write', ...(isIndirect(write) ? withoutOwners : write), tree};
}
