import {setMaxListeners} from 'node:events';
import type {KubeObject} from '../history/object.js';
import {UserError} from '../user-error.js';
import {hasCode} from './api-error.js';
import {backOff, isRefusal, persistently} from './backoff.js';
import type {Cluster, ResourceType} from './cluster.js';
import {latestVersion, list, listMetadata, type Selection} from './list.js';
import {Mirror, type FollowEvent} from './mirror.js';
import {hasReached, isOlder} from './resource-version.js';
import {watch, type WatchEnd} from './watch.js';

export type {FollowEvent};

/** Changes after `since` (epoch ms) may have been missed. */
export interface Lapse {
  since: number;
  reason: string;
}

export interface FollowOptions extends Selection {
  signal: AbortSignal;
  /** With `since`, it is late: it happened at any time after that, while the watch was down. */
  onEvent(event: FollowEvent, object: KubeObject, since?: number): void;
  /** The net effect of what was missed is delivered next. */
  onGap?(lapse: Lapse): void;
  /** The watch was down from `since`, and has caught up with nothing lost. */
  onResumed?(since: number): void;
  /** How long a watch may be silent before it is taken for dead. */
  idleTimeoutMs?: number;
  gathers?: boolean;
}

export interface Following {
  /** Set from when a watch is found to have failed until another has caught up. */
  outage(): Lapse | undefined;
  /**
   * A dead connection looks like a quiet one. This resumes on a new one, and resolves once every change made before
   * the call has been delivered or put in a gap. If that fails, or takes 10 s, it gives the outage.
   */
  confirm(): Promise<Lapse | undefined>;
  /** Whether a namespace is now as delivered. Quicker than `confirm`, but blind to an object that came and went. */
  matches(namespace: string): Promise<boolean>;
  /** Resolves after the signal aborts. Rejects with what a callback threw; left unhandled, that ends the process. */
  readonly done: Promise<void>;
}

const IDLE_TIMEOUT_MS = 60_000;
/** The shortest watch that the server offers. One that lasted this long was working. */
const BRIEF_MS = 1000;
/** How long an event may have been on its way, and a routine renewal may take without being an outage. */
const LAG_MS = 1000;
const CONFIRM_MS = 10_000;
const MAX_FAILED_CONFIRMS = 4;
const MAX_FAILED_STARTS = 6;
const GONE = 'the server stopped serving the resource';
const WENT_BACK = 'the server went back in time';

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
  return {
    outage: () => follower.outage(),
    confirm: () => follower.confirm(),
    matches: (namespace) => follower.matches(namespace),
    // A new promise, because the handler above would hide a later rejection.
    done: done.then(),
  };
}

type Answer = (outage: Lapse | undefined) => void;

/** The server's version at one moment. A watch that reaches it has caught up, which answers those who were asking. */
interface Mark {
  version: string;
  at: number;
  askers: Answer[];
}

class Follower {
  readonly #mirror: Mirror;
  #resourceVersion = '';
  /** Why the watch can't resume from #resourceVersion. */
  #lostBecause?: string;
  /** The last moment at which we are sure that nothing had been missed. */
  #currentAt = 0;
  #downBecause?: string;
  /** When the watch failed, unless a gap has covered that. */
  #failedAt?: number;
  /** When a watch was asked for, until the server accepts it. */
  #openingSince?: number;
  /** Set while catching up. */
  #mark?: Mark;
  readonly #askers = new Set<Answer>();
  /** Aborting it starts the next attempt at once. */
  #attempt = new AbortController();

  constructor(
    private readonly cluster: Cluster,
    private readonly type: ResourceType,
    private readonly options: FollowOptions,
  ) {
    this.#mirror = new Mirror((event, object, since) => {
      if (!options.signal.aborted) options.onEvent(event, object, since);
    });
  }

  outage(): Lapse | undefined {
    const slow = Date.now() - (this.#openingSince ?? Infinity) >= LAG_MS;
    const reason = this.#downBecause ?? (slow ? 'The server has not answered.' : undefined);
    return reason === undefined ? undefined : {since: this.#currentAt, reason};
  }

  confirm(): Promise<Lapse | undefined> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        this.#downBecause ??= `The server did not bring it up to date within ${CONFIRM_MS / 1000}s.`;
        answer(this.outage());
      }, CONFIRM_MS);
      const answer: Answer = (outage) => {
        clearTimeout(timer);
        this.#askers.delete(answer);
        resolve(outage);
      };
      if (this.#askers.size === 0) this.#attempt.abort();
      this.#askers.add(answer);
      if (this.options.signal.aborted) this.#stop();
    });
  }

  async matches(wanted: string): Promise<boolean> {
    const namespace = this.type.namespaced ? (this.options.namespace ?? wanted) : undefined;
    try {
      return this.#mirror.equals(await listMetadata(this.cluster, this.type, {...this.options, namespace}), namespace);
    } catch (error) {
      if (error instanceof UserError) return false;
      throw error;
    }
  }

  async listFirst(): Promise<void> {
    this.#currentAt = Date.now();
    const {objects, resourceVersion} = await persistently(
      () => list(this.cluster, this.type, this.options),
      this.options.signal,
    );
    this.#resourceVersion = resourceVersion;
    for (const object of objects) this.#mirror.deliver('listed', object);
  }

  async run(onStarted: () => void): Promise<void> {
    this.options.signal.addEventListener('abort', () => this.#stop(), {once: true});
    let started = false;
    const onOpen = (): void => {
      started = true;
      onStarted();
    };
    for (let failures = 0, wasLost = false, routine = true; !this.options.signal.aborted;) {
      const {signal} = (this.#attempt = new AbortController());
      const trouble: WatchEnd | undefined = routine ? undefined : await this.#findPlace(signal);
      const {end, steady}: {end: WatchEnd; steady: boolean} = trouble
        ? {end: trouble, steady: false}
        : await this.#watch(signal, onOpen);
      if (steady) [failures, wasLost] = [0, false];
      routine = steady && end.how === 'closed' && !signal.aborted;
      if (signal.aborted) this.cluster.dropIdle();
      if (routine || signal.aborted) continue;

      const error = end.how === 'failed' ? end.error : undefined;
      const lost = whyLost(end);
      // The first such answer shows that the server is back, so an outage before it says nothing of the list to come.
      if (lost !== undefined && !wasLost) [failures, wasLost] = [0, true];
      failures++;
      if (error && !started && (isRefusal(error) || failures >= MAX_FAILED_STARTS)) throw error;
      this.#downBecause = error?.message ?? 'The server did not keep the watch going.';
      this.#failedAt ??= end.how === 'failed' && end.silent ? this.#currentAt : Date.now();
      this.#lostBecause ??= lost;
      if (failures >= MAX_FAILED_CONFIRMS) for (const answer of this.#askers) answer(this.outage());
      await backOff(failures, error, signal);
    }
  }

  #stop(): void {
    this.#attempt.abort();
    for (const answer of this.#askers) answer({since: this.#currentAt, reason: 'The watch was stopped.'});
  }

  /** Sets the mark to catch up with, and lists again if it must. Gives what went wrong. */
  async #findPlace(signal: AbortSignal): Promise<WatchEnd | undefined> {
    const selection = {...this.options, signal};
    const asked = {at: Date.now(), askers: [...this.#askers]};
    try {
      if (this.#lostBecause === undefined) {
        this.#mark = {...asked, version: await latestVersion(this.cluster, this.type, selection)};
        // After etcd is restored, the server accepts a watch from the future, and sends nothing until it gets there.
        if (!isOlder(this.#mark.version, this.#resourceVersion)) return undefined;
        this.#lostBecause = WENT_BACK;
      }
      const {objects, resourceVersion} = await list(this.cluster, this.type, selection);
      this.#bridge(this.#lostBecause, objects, asked.at);
      this.#lostBecause = undefined;
      this.#resourceVersion = resourceVersion;
      this.#mark = {...asked, version: resourceVersion};
      return undefined;
    } catch (error) {
      if (signal.aborted) return {how: 'closed'};
      if (!(error instanceof UserError)) throw error;
      // The objects went with their CRD, which may yet come back.
      if (hasCode(error, 404) && !this.#mirror.isEmpty) this.#bridge(GONE, [], asked.at);
      return {how: 'failed', error};
    }
  }

  #bridge(reason: string, objects: KubeObject[], listedAt: number): void {
    if (!this.options.signal.aborted) this.options.onGap?.({since: this.#currentAt, reason});
    this.#mirror.become(objects, this.#currentAt);
    this.#currentAt = listedAt;
    this.#failedAt = undefined;
  }

  async #watch(signal: AbortSignal, onOpen: () => void): Promise<{end: WatchEnd; steady: boolean}> {
    const [from, askedAt] = [this.#resourceVersion, Date.now()];
    const behind = this.#mark !== undefined && !hasReached(from, this.#mark.version);
    this.#openingSince = askedAt;
    const end = await watch(this.cluster, this.type, {
      ...this.options,
      signal,
      resourceVersion: from,
      idleTimeoutMs: this.options.idleTimeoutMs ?? IDLE_TIMEOUT_MS,
      lastMs: behind ? BRIEF_MS : undefined,
      onOpen: () => {
        this.#openingSince = undefined;
        if (!behind) this.#caughtUp();
        onOpen();
      },
      onEvent: (event, object) => {
        this.#resourceVersion = object.metadata.resourceVersion ?? '';
        if (event !== 'bookmark') this.#mirror.deliver(event, object, this.#lateSince());
        if (!this.#mark) this.#heard();
        else if (hasReached(this.#resourceVersion, this.#mark.version)) this.#caughtUp();
      },
    });
    // The server accepts a watch before it finds that it can't serve it, so being opened proves little.
    const steady = this.#openingSince === undefined && Date.now() - askedAt >= BRIEF_MS * 0.9;
    if (steady && end.how === 'closed' && !signal.aborted) {
      if (!this.#mark) this.#heard();
      // The mark counts changes to every type, so a quiet one never reaches it. A whole watch with no news shows as much.
      else if (this.#resourceVersion === from) this.#caughtUp();
    }
    return {end, steady};
  }

  /** For the event at `#resourceVersion`, if it waited for this watch to catch up. */
  #lateSince(): number | undefined {
    if (!this.#mark || isOlder(this.#mark.version, this.#resourceVersion)) return undefined;
    const since = this.#failedAt ?? this.#currentAt;
    return Date.now() - since > LAG_MS ? since : undefined;
  }

  #heard(): void {
    this.#currentAt = Math.max(this.#currentAt, Date.now() - LAG_MS);
  }

  #caughtUp(): void {
    if (!this.#mark) return;
    const {at, askers} = this.#mark;
    if (this.#failedAt !== undefined && !this.options.signal.aborted) this.options.onResumed?.(this.#failedAt);
    this.#mark = this.#downBecause = this.#failedAt = undefined;
    this.#currentAt = at;
    for (const answer of askers) answer(undefined);
    // Those who asked later need a later mark.
    if (this.#askers.size > 0) this.#attempt.abort();
  }
}

/** Undefined if the next watch can resume where this one ended. */
function whyLost(end: WatchEnd): string | undefined {
  if (end.how === 'closed') return undefined;
  if (end.how === 'garbled') return 'the watch sent an unreadable event';
  if (hasCode(end.error, 404)) return GONE;
  if (hasCode(end.error, 410)) return 'the server no longer had the changes to resume from';
  return /too large resource version/i.test(end.error.message) ? WENT_BACK : undefined;
}
