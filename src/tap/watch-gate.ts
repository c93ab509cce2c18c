import {Transform, type TransformCallback} from 'node:stream';
import type {WatchEvent, WatchFormat} from './watch-event.js';

export type Effect = 'delayed' | 'hidden';

/** The sum of the faults on one resource. */
export interface GateSetting {
  delayMs: number;
  held: boolean;
}

interface Waiting {
  arrivedAt: number;
  /** Null for the end of the stream. */
  bytes: Buffer | null;
  event: WatchEvent;
  reported: boolean;
}

/** Stands in one watch. With no fault on, chunks pass as they are, and only the boundaries of events are tracked. */
export class WatchGate extends Transform {
  readonly #format: WatchFormat;
  readonly #report: (effect: Effect, event: WatchEvent) => void;
  #setting: GateSetting = {delayMs: 0, held: false};
  /** In order of arrival. It and `#partial` are empty while no fault is on. */
  #queue: Waiting[] = [];
  /** The start of an event that began under a fault. */
  #partial: Buffer[] = [];
  #timer: NodeJS.Timeout | undefined;
  #finish: TransformCallback | undefined;

  constructor(format: WatchFormat, report: (effect: Effect, event: WatchEvent) => void) {
    super();
    this.#format = format;
    this.#report = report;
  }

  set(setting: GateSetting): void {
    const released = this.#setting.held && !setting.held;
    this.#setting = setting;
    if (released) this.#merge();
    this.#drain();
  }

  override _transform(chunk: Buffer, _encoding: string, done: TransformCallback): void {
    const {framing, read} = this.#format;
    // The controller already has the start of an event that began before the fault, so it gets the rest too.
    let begun = framing.midFrame && this.#partial.length === 0;
    const ends = framing.ends(chunk);
    if (this.#open) return done(null, chunk);

    const arrived: Buffer[] = [];
    let start = 0;
    for (const end of ends) {
      const piece = chunk.subarray(start, (start = end));
      if (begun) this.push(piece);
      else arrived.push(Buffer.concat([...this.#partial.splice(0), piece]));
      begun = false;
    }
    for (const frame of arrived) this.#enqueue(frame, read(frame));
    if (begun) this.push(chunk);
    else if (start < chunk.length) this.#partial.push(chunk.subarray(start));
    this.#drain();
    done();
  }

  override _flush(done: TransformCallback): void {
    this.#finish = done;
    if (this.#partial.length > 0) this.#enqueue(Buffer.concat(this.#partial.splice(0)), {});
    this.#enqueue(null, {});
    this.#drain();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    clearTimeout(this.#timer);
    this.#queue = [];
    done(error);
  }

  get #open(): boolean {
    return !this.#setting.held && this.#setting.delayMs <= 0;
  }

  #enqueue(bytes: Buffer | null, event: WatchEvent): void {
    const reported = !this.#setting.held;
    this.#queue.push({arrivedAt: performance.now(), bytes, event, reported});
    // A listener may have lifted the fault on hearing of an earlier event in this chunk.
    if (reported && !this.#open) this.#report('delayed', event);
  }

  #merge(): void {
    const modified = this.#queue.filter(({event}) => event.type === 'MODIFIED' && event.uid !== undefined);
    const last = new Map(modified.map((waiting) => [waiting.event.uid, waiting]));
    const hidden = new Set(modified.filter((waiting) => last.get(waiting.event.uid) !== waiting));
    const held = this.#queue;
    this.#queue = held.filter((waiting) => !hidden.has(waiting));
    for (const waiting of held) {
      if (hidden.has(waiting)) this.#report('hidden', waiting.event);
      else if (!waiting.reported) this.#report('delayed', waiting.event);
      waiting.reported = true;
    }
  }

  #drain(): void {
    clearTimeout(this.#timer);
    while (this.#queue[0] && !this.#setting.held) {
      const {arrivedAt, bytes} = this.#queue[0];
      const wait = arrivedAt + this.#setting.delayMs - performance.now();
      if (wait > 0) {
        this.#timer = setTimeout(() => this.#drain(), Math.ceil(wait));
        return;
      }
      this.#queue.shift();
      if (bytes) this.push(bytes);
      else this.#finish?.();
    }
    if (this.#open) for (const piece of this.#partial.splice(0)) this.push(piece);
  }
}
