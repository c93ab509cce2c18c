import {uidOf, type KubeObject} from '../../history/object.js';
import type {Write} from '../../history/write.js';
import type {FollowEvent} from '../../kube/follow.js';
import {mapOf, textOf} from '../body-facts.js';
import {conflictsIn} from '../conflict-messages.js';

/** Anyone who may write an Event chooses its count. */
const MOST_AT_ONCE = 100;

/** Finds the 409s that core Events tell of. An Event that recurs is not made again: its count rises. */
export class EventHits {
  readonly #counts = new Map<string, number>();

  take(change: FollowEvent, event: KubeObject): Write[] {
    const uid = uidOf(event);
    const before = this.#counts.get(uid);
    this.#counts.delete(uid);
    const [about, message = ''] = [mapOf(event.involvedObject), textOf(event.message)];
    const hits = conflictsIn(message, 'events', textOf(about.namespace));
    if (change === 'deleted' || hits.length === 0) return [];
    const count = Number(mapOf(event.series).count ?? event.count) || 1;
    this.#counts.set(uid, count);
    if (change === 'listed') return [];

    // A first count may reach back before the run, and a combined one includes other messages.
    const rise = before === undefined ? 1 : Math.max(0, count - before);
    const length = Math.min(rise, message.startsWith('(combined from similar events)') ? 1 : MOST_AT_ONCE);
    const agent = textOf(event.reportingComponent) ?? textOf(mapOf(event.source).component);
    const owner = textOf(about.uid);
    return hits.flatMap((hit) => Array.from({length}, () => ({...hit, agent, ...(owner && {owners: [owner]})})));
  }
}
