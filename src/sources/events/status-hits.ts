import type {ObjectSeen} from '../../history/entry.js';
import {isMap, uidOf} from '../../history/object.js';
import type {Write} from '../../history/write.js';
import {conflictKey, conflictsIn} from '../conflict-messages.js';

const PROSE = /message|error|reason|failure|detail|description/i;

/**
 * Finds the 409s that objects tell of in their status. One counts when it appears, and not again until it has gone:
 * a controller rewrites a condition, timestamps and all, without having met the 409 again.
 */
export class StatusHits {
  readonly #showing = new Map<string, Set<string>>();

  take({event, object}: ObjectSeen): Write[] {
    const uid = uidOf(object);
    const before = this.#showing.get(uid);
    this.#showing.delete(uid);
    if (event === 'deleted' || event === 'released') return [];
    const hits = conflictsIn(proseIn(object.status, '').join('\n'), 'events', object.metadata.namespace);
    if (hits.length > 0) this.#showing.set(uid, new Set(hits.map(conflictKey)));
    return event === 'listed' ? [] : hits.filter((hit) => !before?.has(conflictKey(hit)));
  }
}

function proseIn(value: unknown, key: string, found: string[] = []): string[] {
  if (typeof value === 'string' && PROSE.test(key)) found.push(value);
  else if (Array.isArray(value)) for (const item of value) proseIn(item, key, found);
  else if (isMap(value)) for (const field in value) proseIn(value[field], field, found);
  return found;
}
