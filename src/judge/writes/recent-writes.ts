import {Recent} from '../../model/recent.js';
import type {Address} from '../../model/write.js';
import type {Change} from '../change.js';
import {keyOf} from '../../model/address.js';
import type {Attempt} from './attempt.js';
import type {Client} from './clients.js';

const OBJECTS_KEPT = 8000;
const REQUESTS_KEPT = 8;
const CHANGES_KEPT = 32;
/** So that a long watch doesn't grow. A client whose read is older still gets a likely winner, though not a known one. */
const CHANGES_KEPT_MS = 60_000;
const WRITERS_KEPT = 20;

/** A write that was stored, as a request showed it or as the watch did. */
export interface Stored {
  seq: number;
  at: number;
  startedAt?: number;
  verb?: string;
  /** From a request. */
  client?: Client;
  /** From the watch: the likely field manager. */
  manager?: string;
  /** The resourceVersion that it replaced, and the one that it made. */
  from?: string;
  to?: string;
}

/** The recent writes to one object. */
export interface ObjectWrites {
  requests: Stored[];
  changes: Stored[];
  creation?: Stored;
  deletion?: Stored;
  /**
   * How often each client has written it, and each field manager has changed it. Conflict counts keep this after the
   * rest is evicted.
   */
  writers: {list: Array<{writer: Client | string; writes: number}>};
}

/** Remembers the last writes to recently written objects, to find the write that caused a 409. */
export class RecentWrites {
  readonly #byObject = new Recent<ObjectWrites>(OBJECTS_KEPT);

  find(address: Address): ObjectWrites | undefined {
    return this.#byObject.get(keyOf(address));
  }

  open(key: string): ObjectWrites {
    return this.#byObject.obtain(key, noWrites);
  }

  forget(address: Address): void {
    this.#byObject.delete(keyOf(address));
  }

  noteChange({seq, at, event, member, before, after, writer}: Change): void {
    const {namespace, name} = after.metadata;
    const past = this.open(keyOf({resource: member.resource, namespace, name}));
    const stored = {
      seq,
      at,
      manager: writer,
      from: before?.metadata.resourceVersion,
      to: after.metadata.resourceVersion,
    };
    if (writer !== undefined) countWrite(past, writer);
    if (event === 'deleted') past.deletion = {...past.deletion, seq: past.deletion?.seq ?? seq, at};
    if (event !== 'modified') return;
    past.changes = withLast(past.changes, stored, CHANGES_KEPT);
    while (at - (past.changes[0]?.at ?? at) > CHANGES_KEPT_MS) past.changes.shift();
  }
}

export function noteAccepted(past: ObjectWrites, {write, client}: Attempt): void {
  const {seq, at, startedAt, verb, subresource, sentVersion: from, storedVersion: to} = write;
  countWrite(past, client);
  if (write.noop) return;
  const stored = {seq, at, startedAt, verb, client, from, to};
  past.requests = withLast(past.requests, stored, REQUESTS_KEPT);
  if (verb === 'delete') past.deletion = stored;
  else if (write.code === 201 && subresource === undefined) past.creation = stored;
}

function noWrites(): ObjectWrites {
  return {requests: [], changes: [], creation: undefined, deletion: undefined, writers: {list: []}};
}

function countWrite({writers}: ObjectWrites, writer: Client | string): void {
  const known = writers.list.find((each) => each.writer === writer);
  if (known) known.writes++;
  else if (writers.list.length < WRITERS_KEPT) writers.list = writers.list.concat({writer, writes: 1});
}

/** Most objects are written once, and a first `push` would make room for seventeen. */
function withLast<Item>(list: Item[], item: Item, most: number): Item[] {
  if (list.length === 0) return [item];
  if (list.push(item) > most) list.shift();
  return list;
}
