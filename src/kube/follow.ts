import {setMaxListeners} from 'node:events';
import type {KubeObject} from '../model/object.js';
import {UserError} from '../model/user-error.js';
import {hasCode} from './api-error.js';
import {backOff, isPermanent, retryBriefly} from './backoff.js';
import type {Cluster, ResourceType} from './cluster.js';
import {latestVersion, list, listMetadata, type Listing, type Selection} from './list.js';
import {ObjectCache, type FollowEvent} from './object-cache.js';
import {isOlder} from './resource-version.js';
import {WatchProgress, type Outage} from './watch-progress.js';
import {watch, type WatchEnd} from './watch.js';

export type {FollowEvent};

export interface FollowOptions extends Selection {
  signal: AbortSignal;
  /** With `since`, the event is late: it happened at some time after that, while the watch was down. */
  onEvent(event: FollowEvent, object: KubeObject, since?: number): void;
  /** Events were lost. Their net effect is delivered next. */
  onGap?(outage: Outage): void;
  /** The watch was down from `since`, and has caught up with nothing lost. */
  onResumed?(since: number): void;
  /** How long a watch may be silent before it counts as dead. */
  idleTimeoutMs?: number;
  /** Whether a busy type's events may be delayed a little and read in batches, which saves CPU. */
  batchWhenBusy?: boolean;
  /** Lists nothing and keeps nothing: only the metadata of later changes is delivered, and a gap's changes are lost. */
  changesOnly?: boolean;
}

export interface Following {
  /** Set from when a watch is found to have failed until another has caught up. */
  outage(): Outage | undefined;
  /**
   * Reconnects, because a dead connection looks like a quiet one. Resolves once every change made before the call has
   * been delivered or reported as a gap. If that fails, or takes 10 s, it resolves with the outage.
   */
  confirm(): Promise<Outage | undefined>;
  /**
   * Whether a namespace's objects are now as they were last delivered. Quicker than `confirm`, but it misses an object
   * that was created and deleted in between.
   */
  matches(namespace: string): Promise<boolean>;
  /** Resolves after the signal aborts. Rejects with what a callback threw, so handle it if a callback can throw. */
  readonly done: Promise<void>;
}

const IDLE_TIMEOUT_MS = 60_000;
/** The shortest timeout that the server accepts for a watch. */
const SHORTEST_WATCH_MS = 1000;
/** A watch that lasted this long was working. It is a little less than the shortest, to allow for timer error. */
const HEALTHY_WATCH_MS = SHORTEST_WATCH_MS * 0.9;
const MAX_FAILED_CONFIRMS = 4;
const MAX_FAILED_STARTS = 6;
const GONE = 'the server stopped serving the resource';
const WENT_BACK = 'the server went back in time';

/**
 * Lists, then watches until the signal aborts. Every change is delivered once and in order, or else a gap is reported.
 * Resolves when the list has been delivered and the server has accepted the watch.
 */
export async function follow(cluster: Cluster, type: ResourceType, options: FollowOptions): Promise<Following> {
  // Callers often share one signal among the watches of every type that the server has.
  setMaxListeners(0, options.signal);
  const follower = new Follower(cluster, type, options);
  await follower.listFirst();
  let done: Promise<void> = Promise.resolve();
  await new Promise<void>((resolve, reject) => {
    const running = follower.run(resolve);
    running.then(resolve, reject);
    done = running;
  });
  return {
    outage: () => follower.progress.outage(),
    confirm: () => follower.confirm(),
    matches: (namespace) => follower.matches(namespace),
    // A new promise, because the handler above would hide a later rejection.
    done: done.then(),
  };
}

/** How one round of the loop ended. `healthy`: the server accepted the watch and kept it open. */
interface Attempt {
  end: WatchEnd;
  healthy: boolean;
}

/** The list-and-watch loop, like client-go's reflector. */
class Follower {
  readonly progress: WatchProgress;
  readonly #cache: ObjectCache;
  #resourceVersion = '';
  /** Why the watch can't resume from #resourceVersion. */
  #relistReason?: string;
  /** Aborting it starts the next attempt at once. */
  #attempt = new AbortController();

  constructor(
    private readonly cluster: Cluster,
    private readonly type: ResourceType,
    private readonly options: FollowOptions,
  ) {
    this.#cache = new ObjectCache((event, object, since) => {
      if (!options.signal.aborted) options.onEvent(event, object, since);
    });
    this.progress = new WatchProgress({
      onResumed: (since) => {
        if (!options.signal.aborted) options.onResumed?.(since);
      },
      reconnect: () => this.#attempt.abort(),
    });
  }

  confirm(): Promise<Outage | undefined> {
    const confirmed = this.progress.confirm();
    if (this.options.signal.aborted) this.#stop();
    return confirmed;
  }

  async matches(wanted: string): Promise<boolean> {
    const namespace = this.type.namespaced ? (this.options.namespace ?? wanted) : undefined;
    try {
      return this.#cache.equals(await listMetadata(this.cluster, this.type, {...this.options, namespace}), namespace);
    } catch (error) {
      if (error instanceof UserError) return false;
      throw error;
    }
  }

  async listFirst(): Promise<void> {
    const {objects, resourceVersion} = await retryBriefly(() => this.#list(this.options), this.options.signal);
    this.#resourceVersion = resourceVersion;
    for (const object of objects) this.#cache.deliver('listed', object);
  }

  async run(onStarted: () => void): Promise<void> {
    this.options.signal.addEventListener('abort', () => this.#stop(), {once: true});
    let started = false;
    const onOpen = (): void => {
      started = true;
      onStarted();
    };
    let failures = 0;
    let neededRelist = false;
    let endedNormally = true;
    while (!this.options.signal.aborted) {
      const {signal} = (this.#attempt = new AbortController());
      const failed: Attempt | undefined = endedNormally ? undefined : await this.#prepareResume(signal);
      const {end, healthy}: Attempt = failed ?? (await this.#watch(signal, onOpen));
      if (healthy) [failures, neededRelist] = [0, false];
      endedNormally = healthy && end.how === 'closed' && !signal.aborted;
      if (signal.aborted) this.cluster.dropIdle();
      if (endedNormally || signal.aborted) continue;

      const error = end.how === 'failed' ? end.error : undefined;
      const relistReason = whyRelist(end);
      // The first reply that calls for a relist shows that the server is back, so the back-off starts again.
      if (relistReason !== undefined && !neededRelist) [failures, neededRelist] = [0, true];
      failures++;
      if (error && !started && (isPermanent(error) || failures >= MAX_FAILED_STARTS)) throw error;
      const wasSilent = end.how === 'failed' && end.silent === true;
      this.progress.onFailure(error?.message ?? 'The server closed the watch early.', wasSilent);
      this.#relistReason ??= relistReason;
      if (failures >= MAX_FAILED_CONFIRMS) this.progress.failConfirms(this.progress.outage());
      await backOff(failures, error, signal);
    }
  }

  async #list(selection: Selection): Promise<Listing> {
    const {cluster, type, options} = this;
    if (!options.changesOnly) return list(cluster, type, selection);
    return {objects: [], resourceVersion: await latestVersion(cluster, type, selection)};
  }

  #stop(): void {
    this.#attempt.abort();
    this.progress.failConfirms({since: this.progress.currentAt, reason: 'The watch was stopped.'});
  }

  /** Sets the checkpoint for the next watch to reach, and lists again if it must. Undefined if that worked. */
  async #prepareResume(signal: AbortSignal): Promise<Attempt | undefined> {
    const selection = {...this.options, signal};
    const request = this.progress.requestVersion();
    try {
      if (this.#relistReason === undefined) {
        const latest = await latestVersion(this.cluster, this.type, selection);
        this.progress.setCheckpoint(request, latest);
        // After etcd is restored, the server accepts a watch from a version that it has yet to reach, and stays silent.
        if (!isOlder(latest, this.#resourceVersion)) return undefined;
        this.#relistReason = WENT_BACK;
      }
      const {objects, resourceVersion} = await this.#list(selection);
      this.#reportGap(this.#relistReason, objects, request.at);
      this.#relistReason = undefined;
      this.#resourceVersion = resourceVersion;
      this.progress.setCheckpoint(request, resourceVersion);
      return undefined;
    } catch (error) {
      if (signal.aborted) return {end: {how: 'closed'}, healthy: false};
      if (!(error instanceof UserError)) throw error;
      // The CRD was deleted, and its objects with it. The loop goes on, since the CRD may be installed again.
      if (hasCode(error, 404) && !this.#cache.isEmpty) this.#reportGap(GONE, [], request.at);
      return {end: {how: 'failed', error}, healthy: false};
    }
  }

  #deliver(event: FollowEvent, object: KubeObject, since: number | undefined): void {
    if (!this.options.changesOnly) this.#cache.deliver(event, object, since);
    else if (!this.options.signal.aborted) this.options.onEvent(event, object, since);
  }

  /** Reports the gap, then delivers the differences between the cache and the listed objects. */
  #reportGap(reason: string, objects: KubeObject[], listedAt: number): void {
    const since = this.progress.currentAt;
    if (!this.options.signal.aborted) this.options.onGap?.({since, reason});
    this.#cache.replace(objects, since);
    this.progress.onRelisted(listedAt);
  }

  async #watch(signal: AbortSignal, onOpen: () => void): Promise<Attempt> {
    const {progress} = this;
    const [from, requestedAt] = [this.#resourceVersion, Date.now()];
    let opened = false;
    progress.onOpening();
    const end = await watch(this.cluster, this.type, {
      ...this.options,
      signal,
      resourceVersion: from,
      idleTimeoutMs: this.options.idleTimeoutMs ?? IDLE_TIMEOUT_MS,
      serverTimeoutMs: progress.isBehind(from) ? SHORTEST_WATCH_MS : undefined,
      batched: this.options.batchWhenBusy,
      metadataOnly: this.options.changesOnly,
      onOpen: () => {
        opened = true;
        progress.onOpen(from);
        onOpen();
      },
      onEvent: (event, object) => {
        const version = (this.#resourceVersion = object.metadata.resourceVersion ?? '');
        if (event !== 'bookmark') this.#deliver(event, object, progress.lateSince(version));
        progress.onVersion(version);
      },
    });
    // The server accepts a watch before it checks that it can serve it, so opening alone does not show that it works.
    const healthy = opened && Date.now() - requestedAt >= HEALTHY_WATCH_MS;
    if (healthy && end.how === 'closed' && !signal.aborted) progress.onCompleted(this.#resourceVersion !== from);
    return {end, healthy};
  }
}

/** Undefined if the next watch can resume where this one ended. */
function whyRelist(end: WatchEnd): string | undefined {
  if (end.how === 'closed') return undefined;
  if (end.how === 'garbled') return 'the watch sent an unreadable event';
  if (hasCode(end.error, 404)) return GONE;
  if (hasCode(end.error, 410)) return 'the server no longer had the changes to resume from';
  return /too large resource version/i.test(end.error.message) ? WENT_BACK : undefined;
}
