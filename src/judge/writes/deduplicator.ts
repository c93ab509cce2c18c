import type {EntryOf} from '../../model/entry.js';
import {Recent} from '../../model/recent.js';
import {RecentIds} from '../../model/recent-ids.js';
import {contendedOf, reasonOf} from './attempt.js';

type Write = EntryOf<'write'>;

const IDS_KEPT = 30_000;
const EXACT_SOURCES: ReadonlyArray<Write['source']> = ['tap', 'audit'];
const MINUTE = 60_000;

/** The 409s in logs and Events for one object within one minute. */
interface Group {
  key: string;
  namespace?: string;
  /** Absent if their time is unknown. */
  minute?: number;
  logs: number;
  events: number;
  /** Those that are waiting to be counted. */
  held: Write[];
}

/**
 * Counts a 409 once when several sources saw it. Exact sources share an id. A log line or an Event has none, so it is a
 * duplicate if an exact source saw a similar 409 at about that time. An Event is also a duplicate of a log line.
 */
export class Deduplicator {
  /** Whether the tap or an audit log is on, so that it is worth waiting for their record of a 409. */
  expectsExact = false;
  readonly #ids = new RecentIds(IDS_KEPT);
  readonly #exact = new RecentIds(2 * IDS_KEPT);
  readonly #groups = new Map<string, Group>();
  /** How many 409s the logs have shown for each object, which a saved Event's count may include. */
  readonly #logged = new Recent<number>(IDS_KEPT);

  /** The source that saw this request before, if one did. */
  seenBy(write: Write): Write['source'] | undefined {
    const earlier = write.id === undefined ? undefined : this.#ids.claim(write.id, EXACT_SOURCES.indexOf(write.source));
    if (write.code === 409) {
      for (const where of [contendedOf(write).namespace ?? 'cluster', 'anywhere'])
        for (const when of [minuteOf(write), 'ever']) this.#exact.claim(`${similarityKey(write)} ${where} ${when}`);
    }
    return earlier === undefined ? undefined : EXACT_SOURCES[earlier];
  }

  /** Takes a 409 from a log or an Event, and returns those that can be counted now. */
  takeIndirect(hit: Write): Write[] {
    const [key, minute] = [similarityKey(hit), hit.untimed ? undefined : minuteOf(hit)];
    const object = `${key} ${hit.namespace}`;
    const logged = this.#logged.get(object) ?? 0;
    if (hit.source === 'logs') this.#logged.set(object, logged + 1);
    if (hit.repeats) {
      const count = hit.repeats.count - logged;
      // A count with no time can't be matched to an exact source's 409s.
      const isSeen = minute !== undefined && this.#wasSeen(key, hit.namespace, minute);
      return count <= 0 || isSeen ? [] : [{...hit, repeats: {...hit.repeats, count}}];
    }
    const id = `${object} ${minute}`;
    const group = this.#groups.get(id) ?? {key, namespace: hit.namespace, minute, logs: 0, events: 0, held: []};
    this.#groups.set(id, group);
    const [own, other] = hit.source === 'logs' ? (['logs', 'events'] as const) : (['events', 'logs'] as const);
    if (++group[own] > group[other]) group.held.push(hit);
    return this.expectsExact ? [] : this.#release(group);
  }

  /** The 409s from logs and Events that are too old for an exact source still to report. */
  *due(now: number): Iterable<Write> {
    for (const [id, group] of this.#groups) {
      if (now < ((group.minute ?? Infinity) + 2) * MINUTE) continue;
      this.#groups.delete(id);
      yield* this.#release(group);
    }
  }

  #release({key, namespace, minute, held}: Group): Write[] {
    const hits = held.splice(0);
    return this.#wasSeen(key, namespace, minute) ? [] : hits;
  }

  /** A log line gives the parent's namespace even if the object has none. */
  #wasSeen(key: string, namespace: string | undefined, minute: number | undefined): boolean {
    const places = namespace === undefined ? ['anywhere'] : [namespace, 'cluster'];
    const times = minute === undefined ? ['ever'] : [minute - 1, minute, minute + 1];
    return places.some((where) => times.some((when) => this.#exact.has(`${key} ${where} ${when}`)));
  }
}

function minuteOf({at}: Write): number {
  return Math.floor(at / MINUTE);
}

/** No message names a namespace, and some name the resource without its group. */
function similarityKey(write: Write): string {
  const {resource, name} = contendedOf(write);
  return write.rejection?.case === 'apply' ? 'apply' : `${resource.split('.', 1).join()} ${name} ${reasonOf(write)}`;
}
