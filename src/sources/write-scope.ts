import {Recent} from '../history/recent.js';
import {CHATTER} from '../history/resource.js';
import type {WriteSeen} from '../history/entry.js';
import type {Write} from '../history/write.js';
import {UNKNOWN_RESOURCE} from './conflict-messages.js';
import {entryOf, isHearsay} from './hearsay.js';
import type {ObjectTree, Selection} from './object-tree.js';

/** How long a write waits for the watch event that would show whose object it made. */
export const HOLD_MS = 1000;
const REJECTIONS_KEPT = 5000;

interface Held {
  write: Write;
  at: number;
  due: number;
}

/** Keeps the writes that bear on the followed objects. An audit log has a whole cluster's, and a tap a whole controller's. */
export class WriteScope {
  /** By object, so that each object's writes stay in order. */
  readonly #held = new Map<string, Held[]>();
  /** Where rejected writes were placed, so that their retries are kept too. */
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
      const readings = this.#readings(held.write);
      const known = placed(readings, (write) => this.#known(write));
      if (known.length === 0 && held.due > now) return;
      queue.shift();
      const [kept, rival] = known.length > 0 ? known : placed(readings, (write) => this.#likely(write));
      // A name that is followed in several namespaces is ours, but shows no tree.
      if (kept?.rejection?.contended) this.#retried.set(requestOf(kept), {tree: kept.tree});
      if (kept) this.emit(rival ? entryOf(held.write, undefined) : kept, held.at);
    }
    this.#held.delete(key);
  }

  /** What a write's address could be. A log line may give no namespace, or the parent's for an object that has none. */
  #readings(write: Write): Write[] {
    const {affiliations} = this.objects;
    if (!isHearsay(write)) return [write];
    const {namespace, ...clusterScoped} = write;
    if (affiliations.of(clusterScoped) !== undefined) return [clusterScoped];
    if (namespace !== undefined || write.owners) return [write];
    return [...affiliations.namespaces].map((each) => ({...write, namespace: each}));
  }

  #known(write: Write): {tree?: string} | undefined {
    const {affiliations} = this.objects;
    const contended = write.rejection?.contended;
    const ties = [
      affiliations.of(write),
      ...(write.owners ?? []).map((uid) => this.objects.treeOf(uid)).map((tree) => (tree ? {tree} : undefined)),
      contended && affiliations.of(contended),
      this.#retried.get(requestOf(write)),
    ].filter((affiliation) => typeof affiliation === 'object');
    return ties.find(({tree}) => tree !== undefined) ?? ties[0];
  }

  /** Nothing ties the write to a tree. A create that keeps failing looks like this, and must not go unseen. */
  #likely(write: Write): {tree?: string} | undefined {
    const {affiliations} = this.objects;
    const affiliation = affiliations.of(write);
    if (affiliation === 'foreign' || write.owners?.length) return undefined;
    // These messages don't name what was being written, so the namespace is all there is to go by.
    if (isHearsay(write) && [UNKNOWN_RESOURCE, 'resourcequotas'].includes(write.resource)) {
      return affiliations.namespaces.has(write.namespace ?? '') ? {} : undefined;
    }
    const chatter = CHATTER.has(write.resource);
    const namesake = chatter
      ? undefined
      : affiliations.ofNamesake(write.namespace, write.name ?? write.generateName ?? '');
    const ours = typeof namesake === 'object' ? namesake : undefined;
    if (write.source !== 'tap') return affiliation === undefined && write.rejection ? ours : undefined;
    // In a namespace that isn't watched, the target's kind is all that shows an object to be someone else's.
    return ours ?? (this.selection.isTargetKind(write.resource) ? undefined : {});
  }
}

/** By client and not by name, which a retry may generate anew. */
function requestOf({user, agent, verb, resource, namespace}: Write): string {
  return [user, agent, verb, resource, namespace].join(' ');
}

function placed(readings: Write[], placeOf: (write: Write) => {tree?: string} | undefined): WriteSeen[] {
  return readings.flatMap((write) => {
    const place = placeOf(write);
    return place ? [entryOf(write, place.tree)] : [];
  });
}
