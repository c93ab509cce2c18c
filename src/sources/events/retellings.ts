import {Recent} from '../../history/recent.js';
import type {Write} from '../../history/write.js';
import {conflictKey} from '../conflict-messages.js';

const RETOLD_WITHIN_MS = 2000;
const REMEMBERED = 1000;

/** One 409 may go into an Event, a condition and then the parent's condition. Whichever tells of most is believed. */
export class Retellings {
  readonly #spells = new Recent<{lastAt: number; most: number; told: Map<string, number>}>(REMEMBERED);

  isNew(hit: Write, teller: string, now: number): boolean {
    const key = `${hit.namespace} ${conflictKey(hit)}`;
    const last = this.#spells.get(key);
    const spell = last && now - last.lastAt <= RETOLD_WITHIN_MS ? last : {most: 0, told: new Map<string, number>()};
    const count = (spell.told.get(teller) ?? 0) + 1;
    this.#spells.set(key, {lastAt: now, most: Math.max(spell.most, count), told: spell.told.set(teller, count)});
    return count > spell.most;
  }
}
