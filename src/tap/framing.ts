/** Finds where the events of a watch end, without copying or decoding them. */
export interface Framing {
  /** Whether the bytes so far end in the middle of an event. */
  readonly midFrame: boolean;
  /** Takes the stream's next chunk, and returns the offset just past each event that ends in it. */
  ends(chunk: Buffer): number[];
}

export const LENGTH_BYTES = 4;
const NEWLINE = 0x0a;

/** JSON: one event a line. */
export class LineFraming implements Framing {
  midFrame = false;

  ends(chunk: Buffer): number[] {
    const ends = [];
    for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, at + 1)) ends.push(at + 1);
    if (chunk.length > 0) this.midFrame = ends.at(-1) !== chunk.length;
    return ends;
  }
}

/** Protobuf: each event follows its big-endian length, which may itself be split between chunks. */
export class LengthFraming implements Framing {
  #lengthBytesRead = 0;
  #remaining = 0;

  get midFrame(): boolean {
    return this.#lengthBytesRead > 0;
  }

  ends(chunk: Buffer): number[] {
    const ends = [];
    for (let at = 0; at < chunk.length;) {
      if (this.#lengthBytesRead < LENGTH_BYTES) {
        this.#remaining = this.#remaining * 256 + chunk.readUInt8(at++);
        this.#lengthBytesRead++;
      } else {
        const taken = Math.min(this.#remaining, chunk.length - at);
        this.#remaining -= taken;
        at += taken;
      }
      if (this.#lengthBytesRead === LENGTH_BYTES && this.#remaining === 0) {
        this.#lengthBytesRead = 0;
        ends.push(at);
      }
    }
    return ends;
  }
}

/**
 * Treats each chunk as an event. That is exact for WebSocket messages, and lets a watch in an unknown encoding still be
 * delayed.
 */
export class ChunkFraming implements Framing {
  readonly midFrame = false;

  ends(chunk: Buffer): number[] {
    return [chunk.length];
  }
}
