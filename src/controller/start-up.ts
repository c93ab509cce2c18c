import type {EventEmitter} from 'node:events';
import type {ResourceRequest} from './controller-tap.js';

/** How far a controller has got, judged by its requests. */
export type Phase = 'silent' | 'discovering' | 'electing' | 'working';

/** How long a controller must make no new kind of request, in each phase, before it counts as up. */
const QUIET_MS: Record<Phase, number> = {
  silent: Infinity,
  discovering: 3000,
  // A killed leader's Lease blocks the next leader for 15 s by default.
  electing: 30_000,
  working: 500,
};
const MAX_WORKING_MS = 10_000;
const LEASES = 'leases.coordination.k8s.io';

/**
 * Tells when a controller has finished starting. Only the first read and the first watch of each resource count, so one
 * that polls or writes without pause is up as soon as a quiet one.
 */
export class StartUp {
  readonly #now: () => number;
  readonly #seen = new Set<string>();
  readonly #expected: string[];
  #phase: Phase = 'silent';
  #phaseSince = 0;
  #lastActivity = 0;
  #unanswered = 0;

  /** After a restart, the controller is up once it has every watch that the previous run had. */
  constructor(now: () => number = () => performance.now(), previous?: StartUp) {
    this.#expected = previous ? [...previous.#seen].filter((key) => key.startsWith('watch ')) : [];
    this.#now = now;
  }

  get phase(): Phase {
    return this.#phase;
  }

  note(request: ResourceRequest | undefined, exchange: EventEmitter): void {
    const key = `${request?.verb} ${request?.resource}`;
    if (this.#seen.has(key)) return;
    this.#seen.add(key);
    this.#lastActivity = this.#now();
    const phase = this.#phaseAfter(request);
    if (phase !== this.#phase) [this.#phase, this.#phaseSince] = [phase, this.#lastActivity];
    if (request?.verb !== 'other') return;
    this.#unanswered++;
    exchange.once('close', () => {
      this.#unanswered--;
      this.#lastActivity = this.#now();
    });
  }

  isUp(): boolean {
    const now = this.#now();
    if (this.#phase === 'working' && now - this.#phaseSince >= MAX_WORKING_MS) return true;
    if (this.#phase === 'working' && this.#unanswered > 0) return false;
    if (this.#expected.length > 0 && this.#expected.every((key) => this.#seen.has(key))) return true;
    return now - this.#lastActivity >= QUIET_MS[this.#phase];
  }

  #phaseAfter(request: ResourceRequest | undefined): Phase {
    if (request === undefined) return this.#phase === 'silent' ? 'discovering' : this.#phase;
    const forLease = request.resource === LEASES && request.verb !== 'watch';
    return forLease && this.#phase !== 'working' ? 'electing' : 'working';
  }
}
