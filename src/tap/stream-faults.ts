import {Recent} from '../model/recent.js';
import {Expiry} from './expiry.js';
import type {WatchEvent} from './facts.js';
import type {WatchFormat} from './watch-event.js';
import {WatchGate, type Effect, type GateSetting} from './watch-gate.js';

export interface StreamEffect {
  effect: Effect;
  resource: string;
  namespace?: string;
  name: string;
  /** The UIDs in the object's ownerReferences. */
  owners: string[];
}

/** Applies the faults to one watch, once its encoding is known. */
export type OpenGate = (format: WatchFormat) => WatchGate;

type StreamFault = GateSetting & {resource: string};

const REMEMBERED_EVENTS = 5000;

/** The active delays and holds, and the watches that they apply to. */
export class StreamFaults {
  readonly #faults = new Set<StreamFault>();
  readonly #gates = new Map<WatchGate, string>();
  readonly #expiries = new Map<string, Expiry>();
  readonly #timesExpired = new Map<string, number>();
  readonly #listeners = new Set<(effect: StreamEffect) => void>();
  /**
   * Several watches may carry one event, which is reported once. A new fault resets this, since a new watch can repeat
   * an old event.
   */
  readonly #reported = new Map<string, Recent<boolean>>();

  add(fault: StreamFault): () => void {
    this.#faults.add(fault);
    this.#reported.delete(fault.resource);
    this.#apply(fault.resource);
    return () => {
      if (this.#faults.delete(fault)) this.#apply(fault.resource);
    };
  }

  listen(listener: (effect: StreamEffect) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  expire(resource: string): {watches: Expiry; end: () => void} {
    const expiry = new Expiry(this.#timesExpired.get(resource) ?? 0);
    this.#expiries.set(resource, expiry);
    for (const [gate, watched] of [...this.#gates]) {
      const lost = watched === resource ? gate.expire() : [];
      if (lost.length > 0) expiry.ended++;
      for (const {version} of lost) expiry.noteLost(version);
    }
    if (expiry.ended > 0) this.#timesExpired.set(resource, expiry.earlier + 1);
    const end = (): void => void (this.#expiries.get(resource) === expiry && this.#expiries.delete(resource));
    return {watches: expiry, end};
  }

  /**
   * `onListed` is for a streaming list, and is called when its closing bookmark has passed. `from` is the version that
   * any other watch resumes from.
   */
  gate(resource: string, format: WatchFormat, onListed?: () => void, from?: string): WatchGate {
    const expiry = this.#expiries.get(resource);
    const noteReopened = (): void => void (expiry && expiry.reopened++);
    const afterList = (): void => {
      onListed?.();
      noteReopened();
    };
    const report = (effect: Effect, event: WatchEvent): void => this.#report(effect, resource, event);
    const gate = new WatchGate(format, report, onListed && afterList);
    if (expiry?.isTooOld(from)) gate.expireAtFirstEvent();
    else if (!onListed) noteReopened();
    this.#gates.set(gate, resource);
    gate.once('close', () => this.#gates.delete(gate));
    gate.set(this.#settingOf(resource));
    return gate;
  }

  #apply(resource: string): void {
    for (const [gate, watched] of this.#gates) if (watched === resource) gate.set(this.#settingOf(resource));
  }

  #settingOf(resource: string): GateSetting {
    const faults = [...this.#faults].filter((fault) => fault.resource === resource);
    return {delayMs: Math.max(0, ...faults.map(({delayMs}) => delayMs)), held: faults.some(({held}) => held)};
  }

  #report(effect: Effect, resource: string, {type, namespace, name, uid, version, owners = []}: WatchEvent): void {
    if (name === undefined) return;
    const reported = this.#reported.get(resource) ?? new Recent<boolean>(REMEMBERED_EVENTS);
    const key = `${effect} ${type} ${uid} ${version}`;
    if (reported.get(key)) return;
    reported.set(key, true);
    this.#reported.set(resource, reported);
    for (const listener of [...this.#listeners]) listener({effect, resource, namespace, name, owners});
  }
}
