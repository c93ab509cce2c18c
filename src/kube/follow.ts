import {setMaxListeners} from 'node:events';
import {setTimeout as sleep} from 'node:timers/promises';
import {uidOf, type KubeObject} from '../history/object.js';
import {UserError} from '../user-error.js';
import {ApiError, hasCode} from './api-error.js';
import type {Cluster, ResourceType} from './cluster.js';
import {list, type Selection, type Snapshot} from './list.js';
import {watch, type Change, type WatchEnd} from './watch.js';

export type FollowEvent = 'listed' | Change;

/** Changes after `since` (epoch ms) may have been missed. Their net effect is delivered next. */
export interface Gap {
  since: number;
  reason: string;
}

export interface FollowOptions extends Selection {
  signal: AbortSignal;
  onEvent(event: FollowEvent, object: KubeObject): void;
  onGap?(gap: Gap): void;
  /** How long a watch may be silent before it is taken for dead. */
  idleTimeoutMs?: number;
}

export interface Following {
  /** Since when, in epoch ms, there has been no live watch. */
  downSince(): number | undefined;
  /** Resolves after the signal aborts. Rejects with what a callback threw; left unhandled, that ends the process. */
  readonly done: Promise<void>;
}

const IDLE_TIMEOUT_MS = 60_000;
const FIRST_BACKOFF_MS = 100;
const MAX_BACKOFF_MS = 5000;
/** A watch that lasted this long was working. It is also how long a routine renewal may take without being an outage. */
const STEADY_MS = 1000;
const MAX_FAILED_STARTS = 5;

/**
 * Lists, then watches until the signal aborts. Every change is delivered once and in order, or else a gap is reported.
 * Resolves when the list has been delivered and the server has accepted the watch.
 */
export async function follow(cluster: Cluster, type: ResourceType, options: FollowOptions): Promise<Following> {
  // One signal commonly stops a follower for every type that the server has.
  setMaxListeners(0, options.signal);
  const follower = new Follower(cluster, type, options);
  await follower.listFirst();
  let done: Promise<void> = Promise.resolve();
  await new Promise<void>((resolve, reject) => {
    const running = follower.run(resolve);
    running.then(resolve, reject);
    done = running;
  });
  // A new promise, because the handler above would hide a later rejection.
  return {downSince: () => follower.downSince(), done: done.then()};
}

class Follower {
  readonly #known = new Map<string, KubeObject>();
  #resourceVersion = '';
  /** Why the watch can't resume from #resourceVersion. */
  #lostBecause?: string;
  /** The last moment at which we are sure that nothing had been missed. */
  #currentAt = 0;
  #down?: {since: number; routine: boolean};

  constructor(
    private readonly cluster: Cluster,
    private readonly type: ResourceType,
    private readonly options: FollowOptions,
  ) {}

  downSince(): number | undefined {
    const down = this.#down;
    return down?.routine && Date.now() - down.since < STEADY_MS ? undefined : down?.since;
  }

  async listFirst(): Promise<void> {
    this.#currentAt = Date.now();
    const {objects, resourceVersion} = await list(this.cluster, this.type, this.options);
    this.#resourceVersion = resourceVersion;
    for (const object of objects) this.#deliver('listed', object);
  }

  async run(onStarted: () => void): Promise<void> {
    const {signal} = this.options;
    let started = false;
    let failures = 0;
    while (!signal.aborted) {
      if (this.#lostBecause === undefined || (await this.#relist(this.#lostBecause))) {
        const {end, steady} = await this.#watch(() => {
          started = true;
          onStarted();
        });
        if (signal.aborted) return;
        if (!started && end.how === 'failed' && (isRefusal(end.error) || failures >= MAX_FAILED_STARTS))
          throw end.error;
        this.#takeStock(end);
        if (steady) failures = 0;
        if (steady && end.how === 'closed') continue;
      }
      const ceiling = Math.min(MAX_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** failures++);
      await sleep(ceiling * (0.5 + Math.random() / 2), undefined, {signal}).catch(() => undefined);
    }
  }

  async #watch(onOpen: () => void): Promise<{end: WatchEnd; steady: boolean}> {
    const earlierOutage = this.#down?.since;
    const idleTimeoutMs = this.options.idleTimeoutMs ?? IDLE_TIMEOUT_MS;
    let openedAt: number | undefined;
    let heardAt: number | undefined;
    const end = await watch(this.cluster, this.type, {
      ...this.options,
      resourceVersion: this.#resourceVersion,
      idleTimeoutMs,
      onOpen: () => {
        openedAt = Date.now();
        this.#down = undefined;
        onOpen();
      },
      onEvent: (event, object) => {
        this.#resourceVersion = object.metadata.resourceVersion ?? '';
        this.#currentAt = heardAt = Date.now();
        if (event !== 'bookmark') this.#deliver(event, object);
      },
    });
    if (this.options.signal.aborted) return {end, steady: false};

    const now = Date.now();
    // The server accepts a watch before it finds that it can't serve it, so being opened proves little.
    const steady = openedAt !== undefined && now - openedAt >= STEADY_MS * 0.9;
    const routine = steady && end.how === 'closed';
    if (routine) this.#currentAt = now;
    const lastSign = heardAt ?? openedAt ?? now;
    const diedAt = now - lastSign >= idleTimeoutMs * 0.9 ? lastSign : now;
    const worked = steady || heardAt !== undefined;
    this.#down = {since: worked ? diedAt : (earlierOutage ?? diedAt), routine};
    return {end, steady};
  }

  #takeStock(end: WatchEnd): void {
    if (end.how === 'garbled') this.#lostBecause = 'the watch sent an unreadable event';
    if (end.how !== 'failed') return;
    if (hasCode(end.error, 404)) this.#lostBecause = 'the server stopped serving the resource';
    else if (hasCode(end.error, 410)) this.#lostBecause = 'the server no longer had the changes to resume from';
    else if (/too large resource version/i.test(end.error.message)) this.#lostBecause = 'the server went back in time';
  }

  /** Whether there is now a version to watch from. */
  async #relist(reason: string): Promise<boolean> {
    const askedAt = Date.now();
    let snapshot: Snapshot;
    try {
      snapshot = await list(this.cluster, this.type, this.options);
    } catch (error) {
      if (this.options.signal.aborted) return false;
      if (!(error instanceof UserError)) throw error;
      // The objects went with their CRD, which may yet come back.
      if (hasCode(error, 404)) {
        if (this.#known.size > 0) this.#catchUp([], reason);
        this.#currentAt = askedAt;
      }
      return false;
    }
    this.#catchUp(snapshot.objects, reason);
    this.#resourceVersion = snapshot.resourceVersion;
    this.#currentAt = askedAt;
    this.#lostBecause = undefined;
    return true;
  }

  /** Deletions go first, so that a name never belongs to two objects at once. */
  #catchUp(objects: KubeObject[], reason: string): void {
    if (!this.options.signal.aborted) this.options.onGap?.({since: this.#currentAt, reason});
    const present = new Set(objects.map(uidOf));
    for (const [uid, object] of this.#known) if (!present.has(uid)) this.#deliver('deleted', object);
    for (const object of objects) {
      const before = this.#known.get(uidOf(object));
      if (!before) this.#deliver('added', object);
      else if (before.metadata.resourceVersion !== object.metadata.resourceVersion) this.#deliver('modified', object);
    }
  }

  #deliver(event: FollowEvent, object: KubeObject): void {
    if (this.options.signal.aborted) return;
    if (event === 'deleted') this.#known.delete(uidOf(object));
    else this.#known.set(uidOf(object), object);
    this.options.onEvent(event, object);
  }
}

/** An answer that asking again won't change. A 401 may, since it renews the credential. */
function isRefusal(error: UserError): boolean {
  return error instanceof ApiError && error.code < 500 && ![401, 410, 429].includes(error.code);
}
