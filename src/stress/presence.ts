import {setTimeout as sleep} from 'node:timers/promises';
import {pathTo} from '../cleanup/inventory.js';
import {createdAt} from '../cleanup/marks.js';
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
} from '../cleanup/run-lease.js';
import type {KubeObject} from '../history/object.js';
import {hasCode} from '../kube/api-error.js';
import {pathOf, type Cluster} from '../kube/cluster.js';

const RENEW_MS = 10_000;
const POLL_MS = 1000;

/**
 * A run's Lease, which shows `cleanup` and other runs that it is going and what it needs. A run always writes its own
 * phase before it reads the others', so of two that act at the same moment at least one sees the other.
 */
export class Presence {
  /** Undefined if the user may not hold one. */
  lease?: KubeObject;
  /** The server's clock, less ours. */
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

  /** If a run installed the shared object at this path after this moment, the last run to need it removes it. */
  neededSince(path: string): number {
    return this.#claim.since[path] ?? Infinity;
  }

  /** `onLost` is called if somebody removes the Lease. */
  async announce(onLost: () => void): Promise<void> {
    const before = await readLeases(this.cluster);
    if (!before.covers(this.cluster.namespace)) return;
    this.lease = await this.#create();
    if (!this.lease) return;
    this.#skewMs = createdAt(this.lease) - Date.now();
    const others = [...this.#going(before), ...(await this.others()).leases];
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
    await this.#enter('working').catch(async (error: unknown) => {
      // A Lease that can't be renewed would soon say that the run is over.
      if (!hasCode(error, 403)) throw error;
      await this.withdraw().catch(() => {});
    });
  }

  /** Resolves once no other run is in the way. */
  async awaitTurn(signal: AbortSignal, onWait: (other: RunLease) => void): Promise<void> {
    while (this.lease) {
      const other = (await this.others()).leases.find((each) => this.#mustWaitFor(each));
      if (!other && this.#claim.phase === 'working') return;
      await this.#enter(other ? 'waiting' : 'working');
      if (!other) continue;
      onWait(other);
      // Two that have stepped back for each other must not step forward together.
      await sleep(POLL_MS * (0.5 + Math.random()), undefined, {signal});
    }
  }

  /** The other runs that are going. */
  async others(): Promise<RunLeases> {
    const all = await readLeases(this.cluster);
    return {...all, leases: this.#going(all)};
  }

  /** Call before removing anything shared. */
  async beginLeaving(): Promise<void> {
    await this.#enter('leaving').catch((error: unknown) => {
      if (!hasCode(error, 404)) throw error;
    });
  }

  async withdraw(): Promise<void> {
    const {lease} = this;
    clearInterval(this.#renewing);
    this.lease = undefined;
    if (!lease) return;
    await this.cluster.request('DELETE', pathTo({type: LEASE_TYPE, object: lease})).catch((error: unknown) => {
      if (!hasCode(error, 404)) throw error;
    });
  }

  /** A controller acts on every object of its kinds, so another run's would repair, or fight over, our copies. */
  #mustWaitFor({phase, kinds, drives, uses}: RunLease): boolean {
    const own = this.#claim;
    const sharesController = (drives || own.drives) && kinds.some((kind) => own.kinds.includes(kind));
    const mayRemoveOurs = phase === 'leaving' && uses.some((path) => own.uses.includes(path));
    return phase !== 'waiting' && (sharesController || mayRemoveOurs);
  }

  #going({leases}: RunLeases): RunLease[] {
    return leases.filter((lease) => lease.run !== this.run && isHeld(lease, this.#now()));
  }

  #create(): Promise<KubeObject | undefined> {
    const body = newLease(this.run, this.#claim);
    return this.cluster.request('POST', pathOf(LEASE_TYPE, this.cluster.namespace), {body}).catch((error: unknown) => {
      // Forbidden, in a namespace that isn't there, or against an admission policy.
      if (hasCode(error, 400, 403, 404, 422)) return undefined;
      throw error;
    });
  }

  async #enter(phase: Claim['phase']): Promise<void> {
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
