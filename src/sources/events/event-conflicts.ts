import {uidOf, type KubeObject} from '../../model/object.js';
import type {Write} from '../../model/write.js';
import type {FollowEvent} from '../../kube/follow.js';
import {mapOf, textOf} from '../../kube/body-facts.js';
import {conflictsIn} from '../conflict-messages.js';

/** Caps the rise of an Event's count, which anyone who can write Events controls. */
const MAX_RISE = 100;

/** Finds the 409s quoted in core Events. A recurring Event is not created again: its count rises. */
export class EventConflicts {
  readonly #counts = new Map<string, number>();

  take(change: FollowEvent, event: KubeObject): Write[] {
    const uid = uidOf(event);
    const before = this.#counts.get(uid);
    this.#counts.delete(uid);
    const [about, message = ''] = [mapOf(event.involvedObject), textOf(event.message)];
    const conflicts = conflictsIn(message, 'events', textOf(about.namespace));
    if (change === 'deleted' || conflicts.length === 0) return [];
    const count = Number(mapOf(event.series).count ?? event.count) || 1;
    this.#counts.set(uid, count);
    if (change === 'listed') return [];

    // A first count may reach back before the run, and a combined one includes other messages.
    const rise = before === undefined ? 1 : Math.max(0, count - before);
    const length = Math.min(rise, message.startsWith('(combined from similar events)') ? 1 : MAX_RISE);
    const agent = textOf(event.reportingComponent) ?? textOf(mapOf(event.source).component);
    const owner = textOf(about.uid);
    return conflicts.flatMap((conflict) =>
      Array.from({length}, () => ({...conflict, agent, ...(owner && {owners: [owner]})})),
    );
  }
}
