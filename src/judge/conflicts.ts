import type {EntryOf} from '../history/entry.js';
import type {Address} from '../history/write.js';
import type {ConflictNotice} from './notice.js';

const IDS_KEPT = 50_000;

export interface Tally {
  conflicts: number;
  alreadyExists: number;
}

function keyOf({resource, namespace, name}: Address): string {
  return `${resource}/${namespace ?? ''}/${name ?? ''}`;
}

/** Counts 409s, each once however many sources saw it. */
export class Conflicts {
  readonly total: Tally = {conflicts: 0, alreadyExists: 0};
  readonly #byObject = new Map<string, Tally>();
  readonly #ids = new Set<string>();

  on(address: Address): Tally {
    return this.#byObject.get(keyOf(address)) ?? {conflicts: 0, alreadyExists: 0};
  }

  *take(write: EntryOf<'write'>): Iterable<ConflictNotice> {
    const {seq, at, id, source, verb, subresource, rejection, resource, namespace, name} = write;
    if (write.code !== 409 || !rejection || (id !== undefined && this.#ids.has(id))) return;
    if (id !== undefined) this.#ids.add(id);
    if (this.#ids.size > IDS_KEPT) this.#ids.delete(this.#ids.values().next().value ?? '');
    const written = {resource, namespace, name};
    const contended = rejection.contended ?? written;
    const reason = rejection.reason === 'AlreadyExists' ? 'AlreadyExists' : 'Conflict';
    const tally = this.on(contended);
    this.#byObject.set(keyOf(contended), tally);
    for (const each of [tally, this.total]) each[reason === 'Conflict' ? 'conflicts' : 'alreadyExists']++;
    const client = write.agent ?? write.user ?? 'unknown';
    yield {
      type: 'conflict',
      seq,
      at,
      reason,
      source,
      client,
      verb,
      written,
      subresource,
      contended,
      message: rejection.message,
    };
  }
}
