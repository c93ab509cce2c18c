import type {WriteSeen} from '../history/entry.js';
import type {Write} from '../history/write.js';

/** A 409 that a controller told of, in its log or an Event. Nobody saw the request, and the namespace may be missing. */
export function isHearsay({source}: Write): boolean {
  return source === 'logs' || source === 'events';
}

/** An Event's hit carries the object that the Event is about as its owner, but only to find its tree. */
export function entryOf(write: Write, tree: string | undefined): WriteSeen {
  const {owners, ...told} = write;
  return {type: 'write', ...(isHearsay(write) ? told : write), tree};
}
