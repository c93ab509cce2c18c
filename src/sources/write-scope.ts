import {Recent} from '../model/recent.js';
import {NOISY_RESOURCES} from '../model/resource.js';
import type {WriteSeen} from '../model/entry.js';
import type {Write} from '../model/write.js';
import {UNKNOWN_RESOURCE} from './conflict-messages.js';
import {writeEntryOf, isIndirect} from './indirect-writes.js';
import type {ObjectTree, Selection} from './object-tree.js';

/** How long a write waits for the watch event that shows which tree its object is in. */
export const HOLD_MS = 1000;
const REJECTIONS_KEPT = 5000;

interface Held {
  write: Write;
  at: number;
  due: number;
}

/**
 * Keeps only the writes related to the followed objects. An audit log has the whole cluster's, and the tap all of the
 * controller's.
 */
export class WriteScope {
  /** By object, so that each object's writes stay in order. */
  readonly #held = new Map<string, Held[]>();
  /** The trees of rejected writes, so that their retries are kept too. */
  readonly #retried = new Recent<{tree?: string}>(REJECTIONS_KEPT);

  constructor(
    private readonly objects: ObjectTree,
    private readonly selection: Selection,
    private readonly emit: (write: WriteSeen, at: number) => void,
  ) {}

  get holding(): boolean {
    return this.#held.size > 0;
  }

  take(write: Write, at: number, now: number): void {
    const key = `${write.resource}/${write.namespace}/${write.name}`;
    const queue = this.#held.get(key) ?? [];
    queue.push({write, at, due: now + HOLD_MS});
    this.#held.set(key, queue);
    this.#release(key, queue, now);
  }

  advance(now: number): void {
    for (const [key, queue] of this.#held) this.#release(key, queue, now);
  }

  drain(): void {
    this.advance(Infinity);
  }

  #release(key: string, queue: Held[], now: number): void {
    for (let held = queue[0]; held; held = queue[0]) {
      const candidates = this.#candidates(held.write);
      const known = entriesFor(candidates, (write) => this.#linkedTree(write));
      if (known.length === 0 && held.due > now) return;
      queue.shift();
      const [kept, ambiguous] = known.length > 0 ? known : entriesFor(candidates, (write) => this.#guessedTree(write));
      // If the name is followed in several namespaces, the write is kept, but with no tree.
      if (kept?.rejection?.contended) this.#retried.set(requestOf(kept), {tree: kept.tree});
      if (kept) this.emit(ambiguous ? writeEntryOf(held.write, undefined) : kept, held.at);
    }
    this.#held.delete(key);
  }

  /**
   * The addresses that a write could have. A log line may give no namespace, or the parent's for a cluster-scoped
   * object.
   */
  #candidates(write: Write): Write[] {
    const {ownershipIndex} = this.objects;
    if (!isIndirect(write)) return [write];
    const {namespace, ...clusterScoped} = write;
    if (ownershipIndex.of(clusterScoped) !== undefined) return [clusterScoped];
    if (namespace !== undefined || write.owners) return [write];
    return [...ownershipIndex.namespaces].map((each) => ({...write, namespace: each}));
  }

  #linkedTree(write: Write): {tree?: string} | undefined {
    const {ownershipIndex} = this.objects;
    const contended = write.rejection?.contended;
    const links = [
      ownershipIndex.of(write),
      ...(write.owners ?? []).map((uid) => this.objects.treeOf(uid)).map((tree) => (tree ? {tree} : undefined)),
      contended && ownershipIndex.of(contended),
      this.#retried.get(requestOf(write)),
      write.reconciling !== undefined && ownershipIndex.followedByName(write.namespace, write.reconciling),
    ].filter((ownership) => typeof ownership === 'object');
    return links.find(({tree}) => tree !== undefined) ?? links[0];
  }

  /**
   * Guesses the tree of a write that nothing links to one. A create that keeps failing looks like this, and must not be
   * missed.
   */
  #guessedTree(write: Write): {tree?: string} | undefined {
    const {ownershipIndex} = this.objects;
    const ownership = ownershipIndex.of(write);
    if (ownership === 'foreign' || write.owners?.length) return undefined;
    // These messages don't name what was being written, so the namespace is all there is to go by.
    if (isIndirect(write) && [UNKNOWN_RESOURCE, 'resourcequotas'].includes(write.resource)) {
      return ownershipIndex.namespaces.has(write.namespace ?? '') ? {} : undefined;
    }
    const chatter = NOISY_RESOURCES.has(write.resource);
    const namedAfter = chatter
      ? undefined
      : ownershipIndex.byNamePrefix(write.namespace, write.name ?? write.generateName ?? '');
    const ours = typeof namedAfter === 'object' ? namedAfter : undefined;
    // An object with no owner is often in the way of the child that a controller wants to make.
    const mayBeChild = ownership === undefined || write.rejection?.case === 'exists';
    if (write.source !== 'tap') return mayBeChild && write.rejection ? ours : undefined;
    // In a namespace that isn't watched, the target's kind is all that shows an object to be someone else's.
    return ours ?? (this.selection.isTargetKind(write.resource) ? undefined : {});
  }
}

/** Identifies a request by its client and not by name, since a retry may generate a new name. */
function requestOf({user, agent, verb, resource, namespace}: Write): string {
  return [user, agent, verb, resource, namespace].join(' ');
}

function entriesFor(candidates: Write[], placeOf: (write: Write) => {tree?: string} | undefined): WriteSeen[] {
  return candidates.flatMap((write) => {
    const place = placeOf(write);
    return place ? [writeEntryOf(write, place.tree)] : [];
  });
}
