import {setTimeout as sleep} from 'node:timers/promises';
import {pathTo} from '../../../cleanup/inventory.js';
import {createdAt} from '../../../cleanup/run-labels.js';
import {
  claimPatch,
  isHeld,
  LEASE_TYPE,
  newLease,
  readLeases,
  renewalPatch,
  type Claim,
  type RunLease,
  type RunLeases,
} from '../../../cleanup/run-lease.js';
import type {KubeObject} from '../../../model/object.js';
import {hasCode} from '../../../kube/api-error.js';
import {pathOf, type Cluster} from '../../../kube/cluster.js';

const RENEW_MS = 10_000;
const POLL_MS = 1000;

/**
 * A run's Lease, which shows `cleanup` and other runs that the run is active and what it needs. A run always writes its
 * own phase before it reads the others', so of two that act at the same moment at least one sees the other.
 */
export class RunLock {
  /** Undefined if the user may not create a Lease. */
  lease?: KubeObject;
  /** The server's clock minus ours. */
  #skewMs = 0;
  #renewing?: NodeJS.Timeout;
  readonly #claim: Claim;

  constructor(
    private readonly cluster: Cluster,
    private readonly run: string,
    needs: Pick<Claim, 'kinds' | 'drives' | 'uses'>,
  ) {
    this.#claim = {...needs, phase: 'working', since: {}};
  }

  /**
   * Since when overlapping runs have needed the shared object at this path. If a run installed it after that, the last
   * run to need it removes it.
   */
  neededSince(path: string): number {
    return this.#claim.since[path] ?? Infinity;
  }

  /** `onLost` is called if somebody removes the Lease. */
  async acquire(onLost: () => void): Promise<void> {
    const before = await readLeases(this.cluster);
    if (!before.covers(this.cluster.namespace)) return;
    this.lease = await this.#create();
    if (!this.lease) return;
    this.#skewMs = createdAt(this.lease) - Date.now();
    const others = [...this.#activeOthers(before), ...(await this.others()).leases];
    for (const path of this.#claim.uses) {
      const earlier = others.flatMap(({uses, since, object}) =>
        uses.includes(path) ? (since[path] ?? createdAt(object)) : [],
      );
      this.#claim.since[path] = Math.min(createdAt(this.lease), ...earlier);
    }
    const renew = (): void =>
      void this.#patch(renewalPatch(this.#now())).catch((error: unknown) => {
        if (hasCode(error, 404) && this.#claim.phase !== 'leaving') onLost();
      });
    this.#renewing = setInterval(renew, RENEW_MS).unref();
    await this.#setPhase('working').catch(async (error: unknown) => {
      // A Lease that can't be renewed would soon expire, and make the run look finished.
      if (!hasCode(error, 403)) throw error;
      await this.release().catch(() => {});
    });
  }

  /** Resolves once no other run is in the way. */
  async awaitTurn(signal: AbortSignal, onWait: (other: RunLease) => void): Promise<void> {
    while (this.lease) {
      const other = (await this.others()).leases.find((each) => this.#mustWaitFor(each));
      if (!other && this.#claim.phase === 'working') return;
      await this.#setPhase(other ? 'waiting' : 'working');
      if (!other) continue;
      onWait(other);
      // The jitter keeps two runs that are waiting for each other from retrying at the same moment.
      await sleep(POLL_MS * (0.5 + Math.random()), undefined, {signal});
    }
  }

  /** The other runs that are active. */
  async others(): Promise<RunLeases> {
    const all = await readLeases(this.cluster);
    return {...all, leases: this.#activeOthers(all)};
  }

  /** Call before removing anything shared. */
  async beginLeaving(): Promise<void> {
    await this.#setPhase('leaving').catch((error: unknown) => {
      if (!hasCode(error, 404)) throw error;
    });
  }

  async release(): Promise<void> {
    const {lease} = this;
    clearInterval(this.#renewing);
    this.lease = undefined;
    if (!lease) return;
    await this.cluster.request('DELETE', pathTo({type: LEASE_TYPE, object: lease})).catch((error: unknown) => {
      if (!hasCode(error, 404)) throw error;
    });
  }

  /**
   * A controller acts on every object of its kinds, so another run's controller would repair, or fight over, our
   * copies.
   */
  #mustWaitFor({phase, kinds, drives, uses}: RunLease): boolean {
    const own = this.#claim;
    const sharesController = (drives || own.drives) && kinds.some((kind) => own.kinds.includes(kind));
    const mayRemoveOurs = phase === 'leaving' && uses.some((path) => own.uses.includes(path));
    return phase !== 'waiting' && (sharesController || mayRemoveOurs);
  }

  #activeOthers({leases}: RunLeases): RunLease[] {
    return leases.filter((lease) => lease.run !== this.run && isHeld(lease, this.#now()));
  }

  #create(): Promise<KubeObject | undefined> {
    const body = newLease(this.run, this.#claim);
    return this.cluster.request('POST', pathOf(LEASE_TYPE, this.cluster.namespace), {body}).catch((error: unknown) => {
      // The user may not create it, the namespace doesn't exist, or an admission policy refuses it.
      if (hasCode(error, 400, 403, 404, 422)) return undefined;
      throw error;
    });
  }

  async #setPhase(phase: Claim['phase']): Promise<void> {
    this.#claim.phase = phase;
    await this.#patch(claimPatch(this.#claim));
  }

  async #patch(body: object): Promise<void> {
    if (this.lease) await this.cluster.request('PATCH', pathTo({type: LEASE_TYPE, object: this.lease}), {body});
  }

  #now(): number {
    return Date.now() + this.#skewMs;
  }
}
