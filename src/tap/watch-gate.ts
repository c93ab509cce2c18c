import {Transform, type TransformCallback} from 'node:stream';
import type {WatchEvent} from './facts.js';
import {ChunkFraming} from './framing.js';
import type {WatchFormat} from './watch-event.js';

export type Effect = 'delayed' | 'hidden';

/** The combined effect of the faults on one resource. */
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

/** The server may send changes that overtook a streaming list before the bookmark that closes it. */
const PART_OF_A_LIST = new Set<string | undefined>(['ADDED', 'MODIFIED', 'DELETED', 'ERROR']);

/**
 * Delays, holds or drops the events of one watch. With no active fault, chunks pass unchanged and only event boundaries are
 * tracked.
 */
export class WatchGate extends Transform {
  readonly #format: WatchFormat;
  readonly #report: (effect: Effect, event: WatchEvent) => void;
  #setting: GateSetting = {delayMs: 0, held: false};
  /** In order of arrival. It and `#partial` are empty while the gate is open. */
  #queue: Waiting[] = [];
  /** The start of an event that began under a fault, or in a streaming list. */
  #partial: Buffer[] = [];
  #timer: NodeJS.Timeout | undefined;
  #finish: TransformCallback | undefined;
  /** Set until a streaming list has ended. Faults never apply to a list, even a streamed one. */
  #onListed: (() => void) | undefined;
  /** `due`: the next event is replaced by a 410. `sent`: the client's side has ended, and what arrives is ignored. */
  #expiry: 'due' | 'sent' | undefined;

  constructor(format: WatchFormat, report: (effect: Effect, event: WatchEvent) => void, onListed?: () => void) {
    // Where a chunk is an event, two must never be read as one.
    super({readableObjectMode: format.framing instanceof ChunkFraming});
    this.#onListed = onListed;
    this.#format = format;
    this.#report = report;
  }

  set(setting: GateSetting): void {
    const released = this.#setting.held && !setting.held;
    this.#setting = setting;
    if (released) this.#dropSuperseded();
    this.#drain();
  }

  /** Whether the client was sent a 410, while the server's side of the watch may still be open. */
  get hasExpired(): boolean {
    return this.#expiry === 'sent';
  }

  /** Drops the events that are waiting, and ends the watch with a 410. Returns them. With none to drop, it does nothing. */
  expire(): WatchEvent[] {
    const delivered = this.#queue.slice(0, this.#queue.findLastIndex(endsWholeLife) + 1);
    const lost = this.#queue.slice(delivered.length).filter(({event}) => event.name !== undefined);
    const error = lost[0]?.bytes && this.#format.expired?.(lost[0].bytes);
    if (!error) return [];
    for (const {bytes} of delivered) this.push(bytes);
    this.#endWith(error);
    for (const {event} of lost) this.#report('hidden', event);
    return lost.map(({event}) => event);
  }

  /** For a watch that has yet to get anything. Over WebSocket, only an event shows which encoding the 410 must have. */
  expireAtFirstEvent(): void {
    if (this.#format.expired) this.#expiry = 'due';
  }

  override _transform(chunk: Buffer, _encoding: string, done: TransformCallback): void {
    if (this.hasExpired) return done();
    const {framing, read} = this.#format;
    // The controller already has the start of an event that began before the fault, so it gets the rest too.
    let inStartedEvent = framing.midFrame && this.#partial.length === 0;
    const ends = framing.ends(chunk);
    if (this.#open) return done(null, chunk);

    const arrived: Buffer[] = [];
    let start = 0;
    for (const end of ends) {
      const part = chunk.subarray(start, (start = end));
      if (inStartedEvent) this.push(part);
      else arrived.push(Buffer.concat([...this.#partial.splice(0), part]));
      inStartedEvent = false;
    }
    const error = this.#expiry === 'due' && arrived[0] && this.#format.expired?.(arrived[0]);
    if (error) {
      this.#endWith(error);
      return done();
    }
    for (const frame of arrived) {
      if (this.#onListed) this.#passListed(frame, read(frame));
      else this.#enqueue(frame, read(frame));
    }
    if (inStartedEvent) this.push(chunk);
    else if (start < chunk.length) this.#partial.push(chunk.subarray(start));
    this.#drain();
    done();
  }

  override _flush(done: TransformCallback): void {
    if (this.hasExpired) return done();
    // A list that the server refused or cut short fails at once.
    if (this.#onListed) return done(null, this.#partial.length > 0 ? Buffer.concat(this.#partial) : undefined);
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
    return !this.#onListed && !this.#expiry && !this.#setting.held && this.#setting.delayMs <= 0;
  }

  #endWith(error: Buffer): void {
    this.#expiry = 'sent';
    [this.#queue, this.#partial] = [[], []];
    this.push(error);
    if (this.#finish) this.#finish();
    else this.push(null);
  }

  /** The first bookmark ends the list. So does a malformed event, or else no fault would ever apply. */
  #passListed(frame: Buffer, {type}: WatchEvent): void {
    this.push(frame);
    if (PART_OF_A_LIST.has(type)) return;
    this.#onListed?.();
    this.#onListed = undefined;
  }

  #enqueue(bytes: Buffer | null, event: WatchEvent): void {
    const reported = !this.#setting.held;
    this.#queue.push({arrivedAt: performance.now(), bytes, event, reported});
    // A listener may have ended the fault when an earlier event in this chunk was reported.
    if (reported && !this.#open) this.#report('delayed', event);
  }

  #dropSuperseded(): void {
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
    if (this.#open) for (const part of this.#partial.splice(0)) this.push(part);
  }
}

/**
 * Whether it is the deletion of an object whose creation is waiting too. Kubernetes' own controllers wait five minutes
 * for a child that they created and never see, so the events up to such a deletion are delivered.
 */
function endsWholeLife({event: {type, uid}}: Waiting, _index: number, queue: Waiting[]): boolean {
  return type === 'DELETED' && queue.some(({event}) => event.type === 'ADDED' && event.uid === uid);
}
