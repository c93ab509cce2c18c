import type {EntryOf} from '../../model/entry.js';
import type {ObjectRef} from '../../model/object.js';
import {guessKind} from '../../model/resource.js';
import type {Address} from '../../model/write.js';
import type {Member, Tree} from '../tree.js';
import type {Explanation} from '../../model/notice.js';
import type {Client} from './clients.js';

/** A write entry, deduplicated and matched to its object and tree. */
export interface Attempt {
  write: EntryOf<'write'>;
  /** `keyOf(write)`. */
  key: string;
  client: Client;
  /** The store's `unplaced` tree, if the write belongs to no other. */
  tree: Tree;
  /** The object written, if it is followed. */
  member?: Member;
  /** It was accepted, and seems to have changed nothing. */
  noop: boolean;
  /** For a 409. */
  explanation?: Explanation;
}

export function addressOf({resource, namespace, name}: Address): Address {
  return {resource, namespace, name};
}

export function contendedOf(write: EntryOf<'write'>): Address {
  return write.rejection?.contended ?? addressOf(write);
}

export function isExact({source}: EntryOf<'write'>): boolean {
  return source === 'tap' || source === 'audit';
}

/** How many 409s the entry stands for. */
export function timesOf({repeats}: EntryOf<'write'>): number {
  return repeats?.count ?? 1;
}

export function reasonOf({rejection}: EntryOf<'write'>): 'Conflict' | 'AlreadyExists' {
  return rejection?.reason === 'AlreadyExists' ? 'AlreadyExists' : 'Conflict';
}

export function refAt({resource, namespace, name}: Address, member?: Member, unnamed = '(generated name)'): ObjectRef {
  return {kind: member?.object.kind ?? guessKind(resource), namespace, name: name ?? unnamed};
}

/** `update of status`, or `write` where the source doesn't say. */
export function showRequest({verb = 'write', subresource}: {verb?: string; subresource?: string}): string {
  return subresource === undefined ? verb : `${verb} of ${subresource}`;
}
