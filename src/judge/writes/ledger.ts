import {Recent} from '../../history/recent.js';
import type {Address} from '../../history/write.js';
import type {Change} from '../change.js';
import {keyOf, type Attempt} from './attempt.js';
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

/** The recent past of one object. */
export interface Page {
  requests: Stored[];
  changes: Stored[];
  creation?: Stored;
  deletion?: Stored;
  /** How often each client has written it, and each field manager has changed it. It may outlive the page. */
  writers: {list: Array<{writer: Client | string; writes: number}>};
}

/** Remembers the last writes to recently written objects, among which is the one that beat a rejected write. */
export class Ledger {
  readonly #pages = new Recent<Page>(OBJECTS_KEPT);

  find(address: Address): Page | undefined {
    return this.#pages.get(keyOf(address));
  }

  open(key: string): Page {
    return this.#pages.obtain(key, blankPage);
  }

  noteChange({seq, at, event, member, before, after, writer}: Change): void {
    const {namespace, name} = after.metadata;
    const page = this.open(keyOf({resource: member.resource, namespace, name}));
    const stored = {
      seq,
      at,
      manager: writer,
      from: before?.metadata.resourceVersion,
      to: after.metadata.resourceVersion,
    };
    if (writer !== undefined) countWrite(page, writer);
    if (event === 'deleted') page.deletion = {...page.deletion, seq: page.deletion?.seq ?? seq, at};
    if (event !== 'modified') return;
    page.changes = withLast(page.changes, stored, CHANGES_KEPT);
    while (at - (page.changes[0]?.at ?? at) > CHANGES_KEPT_MS) page.changes.shift();
  }
}

export function noteAccepted(page: Page, {write, client}: Attempt): void {
  const {seq, at, startedAt, verb, subresource, sentVersion: from, storedVersion: to} = write;
  countWrite(page, client);
  if (write.noop) return;
  const stored = {seq, at, startedAt, verb, client, from, to};
  page.requests = withLast(page.requests, stored, REQUESTS_KEPT);
  if (verb === 'delete') page.deletion = stored;
  else if (write.code === 201 && subresource === undefined) page.creation = stored;
}

function blankPage(): Page {
  return {requests: [], changes: [], creation: undefined, deletion: undefined, writers: {list: []}};
}

function countWrite({writers}: Page, writer: Client | string): void {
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
