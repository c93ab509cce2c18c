import {mapOf, textOf} from '../../kube/body-facts.js';
import type {JsonMap} from '../../model/object.js';
import {Recent} from '../../model/recent.js';
import type {Write} from '../../model/write.js';
import {conflictsIn} from '../conflict-messages.js';
import {parseTime} from '../files/time.js';

/** An Event, however it was saved. */
export interface SavedEvent {
  /** The same for each sighting of one Event. */
  key: string;
  message: string;
  namespace?: string;
  reporter?: string;
  count: number;
  /** From its first occurrence to its last. */
  overMs: number;
  lastAt?: number;
}

const REMEMBERED = 10_000;

export function isEvent(map: JsonMap): boolean {
  return (map.involvedObject ?? map.regarding) !== undefined && typeof (map.message ?? map.note) === 'string';
}

/** From core/v1 or events.k8s.io. */
export function savedEventOf(event: JsonMap): SavedEvent {
  const [metadata, series] = [mapOf(event.metadata), mapOf(event.series)];
  const about = mapOf(event.involvedObject ?? event.regarding);
  const message = textOf(event.message ?? event.note) ?? '';
  const timeOf = (...values: unknown[]): number | undefined => values.map(parseTime).find(Boolean)?.at;
  const firstAt = timeOf(event.firstTimestamp, event.deprecatedFirstTimestamp, event.eventTime);
  const lastAt = timeOf(series.lastObservedTime, event.lastTimestamp, event.deprecatedLastTimestamp) ?? firstAt;
  return {
    key: textOf(metadata.uid) ?? JSON.stringify([about, metadata.name, message]),
    message,
    namespace: textOf(about.namespace),
    reporter: textOf(event.reportingComponent ?? event.reportingController) ?? textOf(mapOf(event.source).component),
    count: Number(series.count ?? event.count ?? event.deprecatedCount) || 1,
    overMs: Math.max(0, (lastAt ?? 0) - (firstAt ?? lastAt ?? 0)),
    lastAt,
  };
}

/** Finds the 409s in saved Events. One that is listed again, as by `kubectl get --watch`, adds only its rise. */
export class SavedEvents {
  readonly #counts = new Recent<number>(REMEMBERED);

  take({key, message, namespace, reporter, count, overMs}: SavedEvent): Write[] {
    const before = this.#counts.get(key) ?? 0;
    if (count <= before) return [];
    this.#counts.set(key, count);
    // The count of a combined Event includes other messages.
    const rise = message.startsWith('(combined from similar events)') ? 1 : Math.floor(count - before) || 1;
    return conflictsIn(message, 'events', namespace).map((conflict) => ({
      ...conflict,
      ...(reporter && {agent: reporter}),
      ...(rise > 1 && {repeats: {count: rise, overMs}}),
    }));
  }
}
