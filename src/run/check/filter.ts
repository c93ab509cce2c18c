import type {FailedReconcile, NewEntry, ObjectSeen, WriteSeen} from '../../model/entry.js';
import type {Address} from '../../model/write.js';
import {keyOf, mayBeSame} from '../../model/address.js';
import {isIndirect} from '../../sources/indirect-writes.js';
import {namesResource} from './kinds.js';

export interface FilterOptions {
  namespace?: string;
  kinds?: string[];
  name?: string;
  client?: string;
  /** Epoch milliseconds. */
  since?: number;
  until?: number;
}

/**
 * Keeps what the user's filters select, plus what is needed to judge it fairly. `scan` must see every entry before any
 * is kept.
 */
export class Filter {
  readonly since: number;
  readonly until: number;
  readonly active: boolean;
  /** Whether any kept entry matched the filters itself. */
  matched = false;
  readonly #trees = new Set<string>();
  /**
   * When a selected 409 is about another object, such as a quota, the writes to both are kept: they show the winner and
   * the retry.
   */
  readonly #related = new Set<string>();
  readonly #kinds = new Map<string, boolean>();

  constructor(private readonly options: FilterOptions) {
    this.since = options.since ?? -Infinity;
    this.until = options.until ?? Infinity;
    this.active = Object.values(options).some((value) => value !== undefined);
  }

  scan(draft: NewEntry): void {
    if (!this.active) return;
    if (draft.type === 'object' && draft.tree !== undefined && this.#names(addressOf(draft)))
      this.#trees.add(draft.tree);
    if (draft.type !== 'write' || !draft.rejection?.contended || !this.#concerns(draft)) return;
    this.#related.add(keyOf(draft.rejection.contended)).add(keyOf({...draft, name: undefined}));
  }

  /** A tree is kept whole, since part of one can't be judged. Inputs affect every tree, so they are always kept. */
  keepsObject(seen: ObjectSeen): boolean {
    this.matched ||= this.options.client === undefined && this.#names(addressOf(seen));
    return seen.tree === undefined || this.#trees.has(seen.tree);
  }

  keepsWrite(write: WriteSeen, at: number | undefined): boolean {
    if (at !== undefined && (at < this.since || at > this.until)) return false;
    const concerned = this.#concerns(write);
    const chosen = concerned && this.#isClient(write);
    this.matched ||= chosen;
    if (chosen || write.code >= 400) return chosen;
    return concerned || this.#related.has(keyOf(write)) || this.#related.has(keyOf({...write, name: undefined}));
  }

  keepsFailure({namespace, name, agent}: FailedReconcile, at = this.since): boolean {
    const wanted = this.options;
    const isNamed = mayBeSame(namespace, wanted.namespace) && mayBeSame(name, wanted.name);
    const chosen = isNamed && !wanted.kinds && at >= this.since && at <= this.until && this.#isClient({agent});
    this.matched ||= chosen;
    return chosen;
  }

  isBackground(write: WriteSeen): boolean {
    return this.active && !(this.#concerns(write) && this.#isClient(write));
  }

  #concerns(write: WriteSeen): boolean {
    // A 409's message names no namespace, so a log's line may be about any.
    const namespace = write.namespace ?? (isIndirect(write) ? this.options.namespace : undefined);
    const contended = write.rejection?.contended;
    return this.#names(write, namespace) || (contended !== undefined && this.#names(contended, namespace));
  }

  /** A log line may name no client, so it could be from the selected one. */
  #isClient({user, agent}: Pick<WriteSeen, 'user' | 'agent'>): boolean {
    const client = this.options.client?.toLowerCase();
    if (client === undefined || (user === undefined && agent === undefined)) return true;
    return [user, agent].some((text) => text?.toLowerCase().includes(client));
  }

  #names(address: Address, within = address.namespace): boolean {
    const {namespace = within, name = address.name, kinds} = this.options;
    if (namespace !== within || name !== address.name) return false;
    if (!kinds) return true;
    const named = this.#kinds.get(address.resource) ?? kinds.some((kind) => namesResource(kind, address.resource));
    this.#kinds.set(address.resource, named);
    return named;
  }
}

function addressOf({resource, object: {metadata}}: ObjectSeen): Address {
  return {resource, namespace: metadata.namespace, name: metadata.name};
}
