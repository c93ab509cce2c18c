const STAMPED = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d+))?(Z|[+-]\d\d:\d\d) ?/;

interface Resumption {
  sinceTime?: string;
  /** Returns a line's text, unless an earlier response contained that line. */
  textIfNew: (line: string) => string | undefined;
}

/** How far a container's log has been read. The kubelet only resumes from a whole second, so it repeats lines. */
export class Cursor {
  /** In UTC with nine decimals, so that stamps compare as text. */
  #stamp = '';
  /** How many lines with exactly that stamp have been read. */
  #lines = 0;
  /** An interval in which no line has been read: from the last timestamp before a response to the first one in it. */
  #unread?: {after: string; before: string};

  get sinceTime(): string | undefined {
    return secondOf(this.#stamp);
  }

  /** Skips this line, and all that came before it. */
  skipTo(line: string): void {
    const {stamp} = split(line);
    if (stamp !== undefined) [this.#stamp, this.#lines] = [stamp, Infinity];
  }

  /**
   * Starts reading one response. For the `previous` instance's log, the last response may already have come from its
   * successor.
   */
  resume(previous: boolean): Resumption {
    const from = this.#stamp;
    const unread = previous ? this.#unread : undefined;
    let repeats = this.#lines;
    const textIfNew = (line: string): string | undefined => {
      const {stamp, text} = split(line);
      // The kubelet's own error messages have no timestamp.
      if (stamp === undefined) return undefined;
      if (unread && stamp > unread.after && stamp < unread.before) return text;
      if (stamp < from || (stamp === from && repeats-- > 0)) return undefined;
      if (stamp > from && this.#stamp === from) this.#unread = {after: from, before: stamp};
      if (stamp > this.#stamp) [this.#stamp, this.#lines] = [stamp, 0];
      if (stamp === this.#stamp) this.#lines++;
      return text;
    };
    return {sinceTime: secondOf(unread?.after ?? from), textIfNew};
  }
}

function secondOf(stamp: string): string | undefined {
  return stamp === '' ? undefined : `${stamp.slice(0, 19)}Z`;
}

function split(line: string): {stamp?: string; text: string} {
  const [prefix = '', seconds, decimals = '', zone] = STAMPED.exec(line) ?? [];
  const utc = new Date(`${seconds}${zone}`);
  if (Number.isNaN(utc.getTime())) return {text: line};
  return {stamp: `${utc.toISOString().slice(0, 19)}.${decimals.padEnd(9, '0')}`, text: line.slice(prefix.length)};
}
