import type {ObjectSeen} from '../../model/entry.js';
import {isMap, uidOf} from '../../model/object.js';
import type {Write} from '../../model/write.js';
import {conflictKey, conflictsIn} from '../conflict-messages.js';

const MESSAGE_KEY = /message|error|reason|failure|detail|description/i;

/**
 * Finds the 409s quoted in objects' status. One counts when it appears, and not again until it has disappeared: a
 * controller may rewrite a condition, timestamps included, without getting the 409 again.
 */
export class StatusConflicts {
  readonly #showing = new Map<string, Set<string>>();

  take({event, object}: ObjectSeen): Write[] {
    const uid = uidOf(object);
    const before = this.#showing.get(uid);
    this.#showing.delete(uid);
    if (event === 'deleted' || event === 'released') return [];
    const conflicts = conflictsIn(messagesIn(object.status, '').join('\n'), 'events', object.metadata.namespace);
    if (conflicts.length > 0) this.#showing.set(uid, new Set(conflicts.map(conflictKey)));
    return event === 'listed' ? [] : conflicts.filter((conflict) => !before?.has(conflictKey(conflict)));
  }
}

function messagesIn(value: unknown, key: string, found: string[] = []): string[] {
  if (typeof value === 'string' && MESSAGE_KEY.test(key)) found.push(value);
  else if (Array.isArray(value)) for (const item of value) messagesIn(item, key, found);
  else if (isMap(value)) for (const field in value) messagesIn(value[field], field, found);
  return found;
}
