import type {ObjectRef} from '../history/object.js';
import type {ChangeNotice, Notice} from '../judge/notice.js';
import {describeFlood, describeLongBurst, describeNotice, drawLine, type LogLine} from './log-lines.js';
import type {Style} from './style.js';
import {label} from './words.js';

/** How long a line waits to see whether it is the start of a burst or a flood. */
const HOLD_MS = 1000;
/** A burst that doesn't end would otherwise look like silence. It is mentioned at this age, then at each doubling. */
const LONG_BURST_MS = 5000;
/** The fewest like lines that are folded into one. */
const FLOOD = {conflict: 2, change: 8};

interface Held {
  notice: Notice;
  due: number;
}

/** Turns notices into a log that a person can keep up with. */
export class LiveLog {
  readonly #held = new Set<Held>();
  /** The held `modified` lines of each object, which a burst takes back. */
  readonly #modified = new Map<string, Held[]>();
  readonly #floods = new Map<string, Set<Held>>();
  readonly #bursts = new Map<string, {since: number; nextAge: number}>();
  #namespace: string | undefined;
  #qualified = false;

  constructor(
    private readonly print: (lines: string[]) => void,
    private readonly style: Style,
  ) {}

  take(notice: Notice, now: number): void {
    if ('object' in notice && notice.object.namespace !== undefined) {
      this.#qualified ||= (this.#namespace ??= notice.object.namespace) !== notice.object.namespace;
    }
    if (notice.type === 'burst') this.#bursts.delete(keyOf(notice.object));
    const modified = notice.type === 'change' && notice.event === 'modified';
    if (modified && notice.inBurst) return this.#inBurst(notice);

    const held = {notice, due: now + HOLD_MS};
    this.#held.add(held);
    if (modified) this.#modified.set(keyOf(notice.object), [...(this.#modified.get(keyOf(notice.object)) ?? []), held]);
    const flood = floodOf(notice);
    if (flood) this.#floods.set(flood, (this.#floods.get(flood) ?? new Set<Held>()).add(held));
  }

  advance(now: number): void {
    const lines: LogLine[] = [];
    for (const held of this.#held) {
      if (held.due > now) break;
      const {notice} = held;
      const alike = this.#floods.get(floodOf(notice) ?? '');
      if ((notice.type === 'change' || notice.type === 'conflict') && alike && alike.size >= FLOOD[notice.type]) {
        const all = [...alike];
        const notices = all.map((each) => each.notice);
        lines.push(describeFlood(notice, notices, this.#qualified));
        all.forEach((each) => this.#drop(each));
      } else {
        lines.push(describeNotice(notice, this.#qualified));
        this.#drop(held);
      }
    }
    this.#draw(lines);
  }

  flush(): void {
    this.advance(Infinity);
  }

  #inBurst(notice: ChangeNotice): void {
    const key = keyOf(notice.object);
    this.#modified.get(key)?.forEach((held) => this.#drop(held));
    const burst = this.#bursts.get(key) ?? {since: notice.at, nextAge: LONG_BURST_MS};
    this.#bursts.set(key, burst);
    const age = notice.at - burst.since;
    if (age < burst.nextAge) return;
    burst.nextAge = age * 2;
    this.#draw([describeLongBurst(notice, age, this.#qualified)]);
  }

  #drop(held: Held): void {
    const {notice} = held;
    this.#held.delete(held);
    const flood = floodOf(notice) ?? '';
    this.#floods.get(flood)?.delete(held);
    if (this.#floods.get(flood)?.size === 0) this.#floods.delete(flood);
    if (notice.type !== 'change') return;
    const rest = this.#modified.get(keyOf(notice.object))?.filter((other) => other !== held) ?? [];
    if (rest.length > 0) this.#modified.set(keyOf(notice.object), rest);
    else this.#modified.delete(keyOf(notice.object));
  }

  #draw(lines: LogLine[]): void {
    if (lines.length > 0) this.print(lines.map((line) => drawLine(line, this.style)));
  }
}

function keyOf(object: ObjectRef): string {
  return label(object, true);
}

/** Notices with the same key can share a line. Changes to what the user named are never folded. */
function floodOf(notice: Notice): string | undefined {
  if (notice.type === 'conflict') {
    const {reason, client, verb, written, subresource, contended} = notice;
    return [reason, client, verb, written.resource, subresource, contended.resource, contended.namespace].join(' ');
  }
  if (notice.type !== 'change' || notice.role !== 'child') return undefined;
  return notice.object.kind;
}
