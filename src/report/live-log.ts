import type {ObjectRef} from '../model/object.js';
import type {ChangeNotice, Notice} from '../model/notice.js';
import {describeGroup, describeLongBurst, describeNotice, drawLine, type LogLine} from './log-lines.js';
import type {Style} from './style.js';
import {showRef} from '../model/words.js';

/** How long a line waits to see whether it is the start of a burst, or of a group of similar lines. */
export const HOLD_MS = 1000;
/** A burst is summarised when it ends, so an endless one would print nothing. It is logged at this age, then at each doubling. */
const LONG_BURST_MS = 5000;
/** The fewest similar lines that are printed as one. */
const SMALLEST_GROUP = {conflict: 2, change: 8};

interface Held {
  notice: Notice;
  due: number;
}

/** Turns notices into a log that a person can keep up with. */
export class LiveLog {
  readonly #held = new Set<Held>();
  /** The held `modified` lines of each object, which are dropped if they turn out to start a burst. */
  readonly #modified = new Map<string, Held[]>();
  readonly #groups = new Map<string, Set<Held>>();
  readonly #bursts = new Map<string, {since: number; nextAge: number}>();
  #namespace: string | undefined;
  #qualified = false;

  constructor(
    private readonly print: (lines: string[]) => void,
    private readonly style: Style,
    /** Applied when a line is printed, not when it is taken, since a Secret may be seen just after a copy of its value. */
    private readonly hide: (line: LogLine) => LogLine = (line) => line,
  ) {}

  take(notice: Notice, now: number): void {
    if ('object' in notice && notice.object.namespace !== undefined) {
      this.#qualified ||= (this.#namespace ??= notice.object.namespace) !== notice.object.namespace;
    }
    if (notice.type === 'burst') this.#bursts.delete(keyOf(notice.object));
    const isChange = notice.type === 'change' && notice.event === 'modified';
    // A Pod changes several times on its way out. Only its end gets a line.
    if (isChange && notice.terminating && notice.role === 'child' && notice.object.kind === 'Pod') return;
    // A change of spec is what the reader is looking for, so it is never folded into a burst.
    const modified = isChange && notice.class !== 'spec';
    if (modified && notice.inBurst) return this.#inBurst(notice);

    const held = {notice, due: now + HOLD_MS};
    this.#held.add(held);
    if (modified) this.#modified.set(keyOf(notice.object), [...(this.#modified.get(keyOf(notice.object)) ?? []), held]);
    const group = groupOf(notice);
    if (group) this.#groups.set(group, (this.#groups.get(group) ?? new Set<Held>()).add(held));
  }

  advance(now: number): void {
    const lines: LogLine[] = [];
    for (const held of this.#held) {
      if (held.due > now) break;
      const {notice} = held;
      const alike = this.#groups.get(groupOf(notice) ?? '');
      if (
        (notice.type === 'change' || notice.type === 'conflict') &&
        alike &&
        alike.size >= SMALLEST_GROUP[notice.type]
      ) {
        const all = [...alike];
        const notices = all.map((each) => each.notice);
        lines.push(describeGroup(notice, notices, this.#qualified));
        all.forEach((each) => this.#drop(each));
      } else {
        lines.push(describeNotice(notice, this.#qualified));
        this.#drop(held);
      }
    }
    this.#draw(lines);
  }

  /** Names each object's namespace from now on. */
  qualify(): void {
    this.#qualified = true;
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
    const group = groupOf(notice) ?? '';
    this.#groups.get(group)?.delete(held);
    if (this.#groups.get(group)?.size === 0) this.#groups.delete(group);
    if (notice.type !== 'change') return;
    const rest = this.#modified.get(keyOf(notice.object))?.filter((other) => other !== held) ?? [];
    if (rest.length > 0) this.#modified.set(keyOf(notice.object), rest);
    else this.#modified.delete(keyOf(notice.object));
  }

  #draw(lines: LogLine[]): void {
    if (lines.length > 0) this.print(lines.map((line) => drawLine(this.hide(line), this.style)));
  }
}

function keyOf(object: ObjectRef): string {
  return showRef(object, true);
}

/** Notices with the same key can share a line. Changes to what the user named are never folded. */
function groupOf(notice: Notice): string | undefined {
  if (notice.type === 'conflict') {
    const {reason, client, verb, written, subresource, contended} = notice;
    return [reason, client, verb, written.resource, subresource, contended.resource, contended.namespace].join(' ');
  }
  if (notice.type !== 'change' || notice.role !== 'child') return undefined;
  return notice.object.kind;
}
