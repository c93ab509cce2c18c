import type {EventEmitter} from 'node:events';
import {LEASES, type Route} from './route.js';

/** How far a controller has got, going by what it has asked for. */
export type Phase = 'silent' | 'discovering' | 'electing' | 'working';

/** How long a controller may ask for nothing new, in each phase, before it counts as up. */
const QUIET_MS: Record<Phase, number> = {
  silent: Infinity,
  discovering: 3000,
  // A killed leader's Lease holds its successor back for 15 s by default.
  electing: 30_000,
  working: 500,
};
const MAX_WORKING_MS = 10_000;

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
  #lastNews = 0;
  #unanswered = 0;

  /** After a restart there is no need to wait and see: it is up once it watches all that its predecessor did. */
  constructor(now: () => number = () => performance.now(), predecessor?: StartUp) {
    this.#expected = predecessor ? [...predecessor.#seen].filter((key) => key.startsWith('watch ')) : [];
    this.#now = now;
  }

  get phase(): Phase {
    return this.#phase;
  }

  note(route: Route | undefined, exchange: EventEmitter): void {
    const key = `${route?.verb} ${route?.resource}`;
    if (this.#seen.has(key)) return;
    this.#seen.add(key);
    this.#lastNews = this.#now();
    const phase = this.#phaseAfter(route);
    if (phase !== this.#phase) [this.#phase, this.#phaseSince] = [phase, this.#lastNews];
    if (route?.verb !== 'other') return;
    this.#unanswered++;
    exchange.once('close', () => {
      this.#unanswered--;
      this.#lastNews = this.#now();
    });
  }

  isUp(): boolean {
    const now = this.#now();
    if (this.#phase === 'working' && now - this.#phaseSince >= MAX_WORKING_MS) return true;
    if (this.#phase === 'working' && this.#unanswered > 0) return false;
    if (this.#expected.length > 0 && this.#expected.every((key) => this.#seen.has(key))) return true;
    return now - this.#lastNews >= QUIET_MS[this.#phase];
  }

  #phaseAfter(route: Route | undefined): Phase {
    if (route === undefined) return this.#phase === 'silent' ? 'discovering' : this.#phase;
    const forLease = route.resource === LEASES && route.verb !== 'watch';
    return forLease && this.#phase !== 'working' ? 'electing' : 'working';
  }
}
