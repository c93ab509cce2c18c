import {hasReached, isOlder} from './resource-version.js';

/** Changes after `since` (epoch ms) may have been missed. */
export interface Outage {
  since: number;
  reason: string;
}

/** How long an event may be in transit, and how long a routine reconnect may take without counting as an outage. */
const LAG_MS = 1000;
const CONFIRM_MS = 10_000;

/** Settles one call of `confirm`. */
type Waiter = (outage: Outage | undefined) => void;

/** The moment at which the server was asked for its version, and the calls of `confirm` that were waiting then. */
interface VersionRequest {
  at: number;
  waiters: Waiter[];
}

/** The server's version at one moment. A watch that reaches it has delivered every change up to that moment. */
interface Checkpoint extends VersionRequest {
  version: string;
}

interface ProgressHooks {
  /** The watch was down from `since`, and has caught up with nothing lost. */
  onResumed(since: number): void;
  /** Asks for a new connection and a new checkpoint. */
  reconnect(): void;
}

/** Tracks how up to date a watch is, across its failures and reconnects. It makes no requests. */
export class WatchProgress {
  /** The last moment at which we are sure that nothing had been missed. */
  #currentAt: number;
  #outageReason?: string;
  /** When the watch failed, unless a gap has been reported since. */
  #failedAt?: number;
  /** When a watch was requested, until the server accepts it. */
  #openingSince?: number;
  /** Set while catching up. */
  #checkpoint?: Checkpoint;
  readonly #waiters = new Set<Waiter>();

  constructor(
    private readonly hooks: ProgressHooks,
    private readonly now: () => number = Date.now,
  ) {
    this.#currentAt = now();
  }

  get currentAt(): number {
    return this.#currentAt;
  }

  outage(): Outage | undefined {
    const slow = this.now() - (this.#openingSince ?? Infinity) >= LAG_MS;
    const reason = this.#outageReason ?? (slow ? 'The server has not answered.' : undefined);
    return reason === undefined ? undefined : {since: this.#currentAt, reason};
  }

  /** Resolves when the watch reaches a checkpoint that was requested after this call, or else with the outage. */
  confirm(): Promise<Outage | undefined> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        this.#outageReason ??= `The watch did not catch up within ${CONFIRM_MS / 1000}s.`;
        waiter(this.outage());
      }, CONFIRM_MS);
      const waiter: Waiter = (outage) => {
        clearTimeout(timer);
        this.#waiters.delete(waiter);
        resolve(outage);
      };
      if (this.#waiters.size === 0) this.hooks.reconnect();
      this.#waiters.add(waiter);
    });
  }

  /** Resolves every waiting `confirm` with this outage. */
  failConfirms(outage: Outage | undefined): void {
    for (const waiter of this.#waiters) waiter(outage);
  }

  /** Call before asking the server for its version, and pass the result to `setCheckpoint`. */
  requestVersion(): VersionRequest {
    return {at: this.now(), waiters: [...this.#waiters]};
  }

  setCheckpoint(request: VersionRequest, version: string): void {
    this.#checkpoint = {...request, version};
  }

  isBehind(version: string): boolean {
    return this.#checkpoint !== undefined && !hasReached(version, this.#checkpoint.version);
  }

  /** If the event with this version was held up by an outage, the earliest time at which it may have happened. */
  lateSince(version: string): number | undefined {
    if (!this.#checkpoint || isOlder(this.#checkpoint.version, version)) return undefined;
    const since = this.#failedAt ?? this.#currentAt;
    return this.now() - since > LAG_MS ? since : undefined;
  }

  onOpening(): void {
    this.#openingSince = this.now();
  }

  /** The server has accepted a watch from this version. */
  onOpen(version: string): void {
    this.#openingSince = undefined;
    if (!this.isBehind(version)) this.#reachCheckpoint();
  }

  /** An event or a bookmark with this version has been delivered. */
  onVersion(version: string): void {
    if (!this.#checkpoint) this.#advance();
    else if (!this.isBehind(version)) this.#reachCheckpoint();
  }

  /** A watch has run until the server's timeout ended it. */
  onCompleted(hadEvents: boolean): void {
    if (!this.#checkpoint) this.#advance();
    // The server's version counts changes to every type, so the watch of a quiet type never reaches it. A whole watch
    // with no event proves that nothing is pending.
    else if (!hadEvents) this.#reachCheckpoint();
  }

  /** A watch that went silent may have been dead since its last event. */
  onFailure(reason: string, wasSilent: boolean): void {
    this.#outageReason = reason;
    this.#failedAt ??= wasSilent ? this.#currentAt : this.now();
  }

  /** A gap has been reported, and a list that was requested at this time has been delivered. */
  onRelisted(at: number): void {
    this.#currentAt = at;
    this.#failedAt = undefined;
  }

  #advance(): void {
    this.#currentAt = Math.max(this.#currentAt, this.now() - LAG_MS);
  }

  #reachCheckpoint(): void {
    if (!this.#checkpoint) return;
    const {at, waiters} = this.#checkpoint;
    if (this.#failedAt !== undefined) this.hooks.onResumed(this.#failedAt);
    this.#checkpoint = this.#outageReason = this.#failedAt = undefined;
    this.#currentAt = at;
    for (const waiter of waiters) waiter(undefined);
    // Calls that came after the checkpoint was requested need a newer one.
    if (this.#waiters.size > 0) this.hooks.reconnect();
  }
}
