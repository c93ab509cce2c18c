import type {Address} from '../../model/write.js';
import type {ContendedObject} from '../../model/report.js';
import {keyOf} from '../../model/address.js';
import {contendedOf, isExact, reasonOf, timesOf, type Attempt} from './attempt.js';
import type {ObjectWrites} from './recent-writes.js';

const OBJECTS_KEPT = 10_000;

export interface Tally {
  conflicts: number;
  alreadyExists: number;
}

type Contended = Tally & {object: Address; writers: ObjectWrites['writers']};

/** Counts 409s, in all and by contended object. */
export class ConflictCounts {
  readonly total: Tally = {conflicts: 0, alreadyExists: 0};
  /** In trials under an injected fault. They are in no other count. */
  readonly provoked: Tally = {conflicts: 0, alreadyExists: 0};
  /** Whether any was seen only in a log or an Event. */
  hasIndirect = false;
  readonly #byObject = new Map<string, Contended>();

  on(address: Address): Tally {
    const {conflicts = 0, alreadyExists = 0} = this.#byObject.get(keyOf(address)) ?? {};
    return {conflicts, alreadyExists};
  }

  add({write, tree}: Attempt, {writers}: ObjectWrites): void {
    const field = reasonOf(write) === 'Conflict' ? 'conflicts' : 'alreadyExists';
    this.hasIndirect ||= !isExact(write);
    if (tree.faulted) return void this.provoked[field]++;
    const object = contendedOf(write);
    const tally = this.#byObject.get(keyOf(object)) ?? {object, writers, conflicts: 0, alreadyExists: 0};
    this.#byObject.set(keyOf(object), tally);
    for (const each of [tally, this.total]) each[field] += timesOf(write);
    if (this.#byObject.size <= 1.2 * OBJECTS_KEPT) return;
    for (const [key] of this.#ranked().slice(OBJECTS_KEPT)) this.#byObject.delete(key);
  }

  mostContended(most: number): ContendedObject[] {
    return this.#ranked()
      .slice(0, most)
      .map(([, {writers, ...tally}]) => ({
        ...tally,
        writers: writersOf(writers),
      }));
  }

  #ranked(): Array<[string, Contended]> {
    return [...this.#byObject].sort(([, a], [, b]) => b.conflicts + b.alreadyExists - a.conflicts - a.alreadyExists);
  }
}

/** A field manager stands in for a client whose requests no source showed. */
function writersOf({list: writers}: ObjectWrites['writers']): ContendedObject['writers'] {
  const managers = writers.map(({writer}) => (typeof writer === 'string' ? undefined : writer.manager));
  const isSeen = (name: string): boolean =>
    managers.some((manager) => manager !== undefined && name.startsWith(manager));
  return writers
    .filter(({writer}) => typeof writer !== 'string' || !isSeen(writer))
    .map(({writer, writes}) => ({client: typeof writer === 'string' ? writer : writer.name, writes}))
    .sort((a, b) => b.writes - a.writes);
}
