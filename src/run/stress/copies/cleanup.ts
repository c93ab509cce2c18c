import {pathTo} from '../../../cleanup/inventory.js';
import {finalizersOf, propagationOf} from '../../../cleanup/orphaning.js';
import {nameOf, type KubeObject} from '../../../model/object.js';
import {hasCode} from '../../../kube/api-error.js';
import type {Cluster} from '../../../kube/cluster.js';
import {messageOf} from '../../../model/user-error.js';
import type {Clock} from '../../../process/clock.js';
import type {Copy} from './copy.js';

const GONE_WITHIN_MS = 90_000;
const POLL_MS = 200;
const SLOW_DELETION_MS = 5000;
/** How long the watch is given to show what has just been created. */
const WATCH_LAG_MS = 5000;

/** Removes the trials' copies, and what the controller made from them. It touches nothing else. */
export class Cleanup {
  /** What could not be removed, and why. */
  readonly leftovers: string[] = [];
  /** The objects whose finalizers we removed. */
  readonly forced = new Set<string>();
  /** Since when the controller has been there to remove finalizers: Infinity while it is stopped, -Infinity once it is gone for good. */
  #upSince = 0;
  readonly #removals = new Map<Copy, Promise<void>>();
  readonly #failed = new Set<Copy>();

  constructor(
    private readonly cluster: Cluster,
    private readonly clock: Clock,
    /** A sandbox is removed as a whole, so there only what would be in the way of other trials is deleted. */
    private readonly isSandbox: boolean,
    /** How long the controller gets to remove its finalizers, before we do. */
    private readonly graceMs: number,
  ) {}

  /** Takes each change in the controller's state. `exited` means that it will not come back. */
  noteController(event: 'started' | 'stopped' | 'exited', at = this.clock.now()): void {
    this.#upSince = {started: at, stopped: Infinity, exited: -Infinity}[event];
  }

  /** A controller that is still stopped would be waited for without end, so its time for finalizers begins now. */
  startGracePeriod(): void {
    this.#upSince = Math.min(this.#upSince, this.clock.now());
  }

  /** `completely` waits for every object to go, even on a sandbox. It never rejects. */
  remove(copy: Copy, completely = false): Promise<void> {
    const removal = this.#removals.get(copy) ?? this.#attempt(copy, completely);
    this.#removals.set(copy, removal);
    return removal;
  }

  /** The target goes without waiting for the controller, which is stopped and must not find it when it starts. */
  async removeAtOnce(copy: Copy): Promise<void> {
    const target = [...copy.live.values()].find(({role}) => role === 'target');
    if (!target) return;
    await this.#delete(copy, pathTo(target));
    const {forced, kept} = finalizersOf(target.object, copy.adopted.size > 0);
    if (forced.length > 0) this.forced.add(`${nameOf(target.object)} (${forced.join(', ')})`);
    await this.#send('PATCH', pathTo(target), {metadata: {finalizers: kept}});
  }

  async removeAll(copies: Copy[]): Promise<void> {
    await Promise.all(copies.map((copy) => this.remove(copy)));
  }

  /** Removes what a reconcile that was under way made after its copy had gone. */
  async sweep(copies: Copy[]): Promise<void> {
    await this.clock.sleep(POLL_MS);
    const late = copies.filter((copy) => copy.live.size > 0 && !this.#failed.has(copy));
    await Promise.all(late.map((copy) => this.#attempt(copy, true)));
  }

  async #attempt(copy: Copy, completely: boolean): Promise<void> {
    await this.#remove(copy, completely).catch((error: unknown) => {
      this.#failed.add(copy);
      this.leftovers.push(`Trial ${copy.id}: ${messageOf(error)}`);
    });
  }

  async #remove(copy: Copy, completely: boolean): Promise<void> {
    const {target} = copy.subject;
    // The target goes first, while the controller can still read its inputs and write in its namespace.
    if (copy.created.has(target)) await this.#delete(copy, copy.pathOf(target));
    if (this.isSandbox && !completely) return void this.#releaseIfSlow(copy).catch(() => {});
    const began = this.clock.now();
    while (!copy.isCaughtUp && this.clock.now() - began < WATCH_LAG_MS) await this.clock.sleep(POLL_MS);
    const waitedMs = (): number => this.clock.now() - Math.max(began, this.#upSince);
    const isOverdue = (): boolean => this.#upSince === -Infinity || waitedMs() > this.graceMs;
    while (!isOverdue() && [...copy.live.values()].some(({role}) => role === 'target')) await this.clock.sleep(POLL_MS);

    const namespace = `/api/v1/namespaces/${copy.naming.namespace}`;
    if (copy.hasNamespace) await this.#delete(copy, namespace);
    else for (const manifest of copy.created) await this.#delete(copy, copy.pathOf(manifest));
    for (; copy.live.size > 0; await this.clock.sleep(POLL_MS)) {
      for (const live of [...copy.live.values()]) {
        if (waitedMs() > this.graceMs + GONE_WITHIN_MS) throw new Error(`${nameOf(live.object)} is still there`);
        const {forced, kept} = finalizersOf(live.object, copy.adopted.size > 0);
        if (live.object.metadata.deletionTimestamp === undefined) await this.#delete(copy, pathTo(live));
        else if (forced.length > 0 && isOverdue()) {
          this.forced.add(`${nameOf(live.object)} (${forced.join(', ')})`);
          await this.#send('PATCH', pathTo(live), {metadata: {finalizers: kept, ...copy.identityAt(pathTo(live))}});
        }
      }
    }
    if (copy.hasNamespace && !this.isSandbox) await this.#untilGone(namespace, this.clock.now() + GONE_WITHIN_MS);
  }

  /** A controller that spends seconds on each deletion would have no time left for the trials. */
  async #releaseIfSlow(copy: Copy): Promise<void> {
    await this.clock.sleep(SLOW_DELETION_MS, {ref: false});
    const target = [...copy.live.values()].find(({role}) => role === 'target');
    if (target?.object.metadata.deletionTimestamp)
      await this.#send('PATCH', pathTo(target), {metadata: {finalizers: []}});
  }

  async #untilGone(path: string, deadline: number): Promise<void> {
    for (let object = await this.#send('GET', path); object; object = await this.#send('GET', path)) {
      if (this.clock.now() > deadline) throw new Error(`${nameOf(object)} is still terminating`);
      await this.clock.sleep(5 * POLL_MS);
    }
  }

  /** A 409 says that the deletion is under way already, or that the name is now another object's. */
  async #delete(copy: Copy, path: string): Promise<void> {
    const options = {...propagationOf(copy.adopted.size > 0), preconditions: copy.identityAt(path)};
    await this.#send('DELETE', path, options).catch((error: unknown) => {
      if (!hasCode(error, 409)) throw error;
    });
  }

  /** Undefined if the object is gone. */
  #send(method: string, path: string, body?: unknown): Promise<KubeObject | undefined> {
    return this.cluster.request(method, path, {body}).catch((error: unknown) => {
      if (hasCode(error, 404)) return undefined;
      throw error;
    });
  }
}
