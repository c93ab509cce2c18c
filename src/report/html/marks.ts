import type {Entry, EntryOf} from '../../model/entry.js';
import {Recent} from '../../model/recent.js';
import {NOISY_RESOURCES} from '../../model/resource.js';
import {isTool} from '../../model/tool.js';
import type {ConflictNotice, Notice} from '../../model/notice.js';
import {isExact} from '../../judge/writes/attempt.js';
import {
  captionOfBurst,
  captionOfConflict,
  captionOfEvent,
  captionOfObject,
  captionOfWrite,
  clip,
  type Caption,
} from './captions.js';
import {Lanes} from './lanes.js';
import type {Lane, Mark, TimelineData} from './mark.js';

export interface Caps {
  marks: number;
  /** Characters of diffs and notes, over all marks. */
  text: number;
  /** Lanes of objects that only requests show. A big audit log has more of them than anyone could page through. */
  written: number;
}

type Placed = Omit<Mark, 'lane'>;

const CAPS: Caps = {marks: 150_000, text: 20_000_000, written: 5000};
const REQUESTS_KEPT = 5000;

/** Reduces a history to the marks of its timeline, in bounded memory. */
export class Marks {
  readonly #lanes = new Lanes();
  readonly #byLane = new Map<Lane, Placed[]>();
  /** These are captioned again at the end, when the judge has decided which write won. */
  readonly #conflicts = new WeakMap<Placed, ConflictNotice>();
  readonly #requests = new Recent<true>(REQUESTS_KEPT);
  readonly #conflictTrees = new Recent<string | undefined>(REQUESTS_KEPT);
  readonly #endedTrials = new Set<string | undefined>();
  #startedAt?: number;
  #marks = 0;
  #text = 0;
  #lanesAtLastCut = 0;
  #lanesCut = 0;
  #dropped = 0;
  #stripped = 0;

  constructor(private readonly caps: Caps = CAPS) {}

  take(entry: Entry, notices: Notice[]): void {
    this.#startedAt ??= entry.at;
    // What follows a trial's end is clean-up, which is never judged.
    if (!('tree' in entry && this.#endedTrials.has(entry.tree))) this.#read(entry, notices);
    this.takeNotices(notices);
  }

  takeNotices(notices: Notice[]): void {
    for (const notice of notices) {
      if (notice.type === 'burst') {
        const span = {at: notice.startedAt, until: notice.startedAt + notice.durationMs};
        this.#add(span, () => this.#lanes.ofRef(notice.object), captionOfBurst(notice));
      } else if (notice.type === 'conflict') {
        const tree = this.#conflictTrees.get(String(notice.seq));
        const mark = this.#add(notice, () => this.#lanes.ofAddress(notice.contended, tree), captionOfConflict(notice));
        if (mark?.notes) this.#conflicts.set(mark, notice);
      }
    }
  }

  data(): Omit<TimelineData, 'moments'> {
    const marks = [...this.#byLane.values()].flatMap((own, lane) =>
      own.map((mark): Mark => {
        const notice = this.#conflicts.get(mark);
        return Object.assign(mark, {lane}, notice && printed(captionOfConflict(notice)));
      }),
    );
    return {groups: this.#lanes.groups, lanes: [...this.#byLane.keys()], marks: marks.sort((a, b) => a.at - b.at)};
  }

  /** Notes for the page on what the caps left out. */
  omissions(): string[] {
    return [
      ...(this.#dropped > 0
        ? [`The timeline holds the first ${this.caps.marks} marks, and leaves out the last ${this.#dropped}.`]
        : []),
      ...(this.#lanesCut > 0
        ? [`The timeline leaves out ${this.#lanesCut} of the lanes with the fewest requests and failures.`]
        : []),
      ...(this.#stripped > 0 ? [`To keep this file small, ${this.#stripped} later marks have no diff or notes.`] : []),
    ];
  }

  #read(entry: Entry, notices: Notice[]): void {
    if (entry.type === 'trial') return this.#lanes.openTrial(entry);
    if (entry.type === 'write') return this.#readWrite(entry);
    if (entry.type === 'object') {
      const change = notices.find((notice) => notice.type === 'change');
      return void this.#add(entry, () => this.#lanes.ofObject(entry), captionOfObject(entry, change));
    }
    if (entry.type === 'trial-end') this.#endedTrials.add(entry.trial);
    const caption = captionOfEvent(entry);
    const when = entry.type === 'gap' ? {seq: entry.seq, at: entry.since, until: entry.at} : entry;
    if (caption) this.#add(when, () => this.#lanes.ofTool('trial' in entry ? entry.trial : undefined), caption);
  }

  #readWrite(write: EntryOf<'write'>): void {
    // A 409 is drawn from the judge's notice, which comes once however many sources saw it.
    if (write.code === 409) return this.#conflictTrees.set(String(write.seq), write.tree);
    if (!isExact(write) || isTool(write.agent) || NOISY_RESOURCES.has(write.resource)) return;
    if (write.id !== undefined) {
      if (this.#requests.get(write.id)) return;
      this.#requests.set(write.id, true);
    }
    this.#add(write, () => this.#lanes.ofAddress(write, write.tree), captionOfWrite(write));
  }

  /** The lane is asked for only if the mark is kept, so that lanes are bounded too. */
  #add(when: Pick<Mark, 'seq' | 'at' | 'until'>, laneOf: () => Lane, caption: Caption): Placed | undefined {
    if (this.#byLane.size >= this.#lanesAtLastCut + this.caps.written) this.#cutLanes();
    if (this.#marks >= this.caps.marks) return void this.#dropped++;
    const origin = this.#startedAt ?? when.at;
    const until = when.until === undefined ? undefined : when.until - origin;
    const mark: Placed = {seq: when.seq, at: when.at - origin, until, ...printed(caption)};
    const size = sizeOf(mark);
    if (size > 0 && this.#text + size > this.caps.text) {
      mark.diff = mark.notes = undefined;
      this.#stripped++;
    }
    const lane = laneOf();
    const own = this.#byLane.get(lane);
    if (own) own.push(mark);
    else this.#byLane.set(lane, [mark]);
    this.#marks++;
    this.#text += sizeOf(mark);
    return mark;
  }

  /** Of the lanes that only requests show, keeps those with the most failures, and the busiest. A tie keeps the latest. */
  #cutLanes(): void {
    const all = [...this.#byLane]
      .filter(([{role}]) => role === 'written')
      .map(([lane, marks]) => ({lane, marks, failed: marks.filter(isFailure).length}));
    const half = Math.ceil(this.caps.written / 2);
    const others = all.sort((a, b) => a.marks.length - b.marks.length).slice(0, -half);
    const cut = others.sort((a, b) => a.failed - b.failed).slice(0, -half);
    for (const {lane, marks} of cut) {
      this.#byLane.delete(lane);
      this.#marks -= marks.length;
      for (const mark of marks) this.#text -= sizeOf(mark);
    }
    this.#lanes.forget(new Set(cut.map(({lane}) => lane)));
    this.#lanesCut += cut.length;
    this.#lanesAtLastCut = this.#byLane.size;
  }
}

function isFailure({kind}: Placed): boolean {
  return kind === 'conflict' || kind === 'refusal';
}

function sizeOf({notes = [], diff = []}: Placed): number {
  return [...notes, ...diff.flat()].reduce((sum, text) => sum + text.length, 0);
}

function printed({title, writer, notes, diff, ...rest}: Caption): Caption {
  return {
    ...rest,
    title: clip(title),
    writer: writer && clip(writer),
    notes: notes?.length ? notes.map(clip) : undefined,
    diff: diff?.length ? diff : undefined,
  };
}
