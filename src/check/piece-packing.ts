import type {WriteSeen} from '../history/entry.js';
import type {Piece} from './evidence.js';
import type {Packing} from './spool.js';
import type {Tape} from './tape.js';

/** What a log's writes keep repeating: who did what to which resource, and with what result. */
type Habit = Pick<WriteSeen, 'source' | 'user' | 'agent' | 'verb' | 'resource' | 'subresource' | 'code'>;

const PACKED_FIELDS = new Set<string>([
  ...['type', 'source', 'user', 'agent', 'verb', 'resource', 'subresource', 'code'],
  ...['id', 'startedAt', 'namespace', 'name', 'sentVersion'],
]);
/** In place of a habit's number. */
const AS_JSON = 0xffff;
const MOST_HABITS = 20_000;
const MOST_HABITS_A_USER = 200;
const LONGEST_HABIT = 1024;

/** Packs an accepted write from an audit log, which is nearly every piece, into a few bytes; any other goes as JSON. */
export class PiecePacking implements Packing<Piece> {
  readonly #habits: Habit[] = [];
  /** Places in `#habits`. */
  readonly #byUser = new Map<string | undefined, number[]>();

  pack(piece: Piece, tape: Tape): void {
    const start = tape.position;
    if (this.#packWrite(piece, tape)) return;
    tape.position = start;
    tape.putSmall(AS_JSON);
    tape.putJson(piece);
  }

  unpack(tape: Tape): Piece {
    const habit = this.#habits[tape.takeSmall()];
    if (!habit) return tape.takeJson() as Piece;
    const at = tape.takeNumber();
    const draft: WriteSeen = {
      type: 'write',
      source: habit.source,
      id: tape.takeWord(),
      startedAt: tape.takeNumber(),
      user: habit.user,
      agent: habit.agent,
      verb: habit.verb,
      resource: habit.resource,
      namespace: tape.takeWord(),
      name: tape.takeWord(),
      subresource: habit.subresource,
      code: habit.code,
      sentVersion: tape.takeWord(),
    };
    return {draft, at};
  }

  #packWrite({draft, at, recording, identity}: Piece, tape: Tape): boolean {
    if (draft.type !== 'write' || at === undefined || draft.startedAt === undefined) return false;
    if (recording !== undefined || identity !== undefined || hasOtherFields(draft)) return false;
    const habit = this.#placeOf(draft);
    if (habit === undefined) return false;
    tape.putSmall(habit);
    tape.putNumber(at);
    if (!tape.putWord(draft.id)) return false;
    tape.putNumber(draft.startedAt);
    return tape.putWord(draft.namespace) && tape.putWord(draft.name) && tape.putWord(draft.sentVersion);
  }

  #placeOf(write: WriteSeen): number | undefined {
    const places = this.#byUser.get(write.user) ?? [];
    for (const place of places) if (isSame(this.#habits[place], write)) return place;
    const {source, user, agent, verb, resource, subresource, code} = write;
    const isFull = this.#habits.length === MOST_HABITS || places.length === MOST_HABITS_A_USER;
    if (isFull || [user, agent, resource, subresource].join().length > LONGEST_HABIT) return undefined;
    // A copy, since a slice of a line keeps the whole chunk that it was read in alive.
    const habit = structuredClone({source, user, agent, verb, resource, subresource, code});
    this.#byUser.set(habit.user, [...places, this.#habits.length]);
    return this.#habits.push(habit) - 1;
  }
}

function hasOtherFields(write: WriteSeen): boolean {
  for (const field in write)
    if (write[field as keyof WriteSeen] !== undefined && !PACKED_FIELDS.has(field)) return true;
  return false;
}

function isSame(a: Habit | undefined, b: Habit): boolean {
  return (
    a?.code === b.code &&
    a.verb === b.verb &&
    a.resource === b.resource &&
    a.subresource === b.subresource &&
    a.source === b.source &&
    a.agent === b.agent
  );
}
