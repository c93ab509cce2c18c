const STAMPED = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d+))?(Z|[+-]\d\d:\d\d) ?/;

interface Resumption {
  sinceTime?: string;
  /** A line's text, unless an earlier reply had that line. */
  textIfNew: (line: string) => string | undefined;
}

/** How far a container's log has been read. The kubelet resumes only from a whole second, so lines come again. */
export class Cursor {
  /** In UTC with nine decimals, so that stamps compare as text. */
  #stamp = '';
  /** How many lines with exactly that stamp have been read. */
  #lines = 0;
  /** No line has been read between these stamps: the last before a reply, and the first that it gave. */
  #seam?: {after: string; before: string};

  get sinceTime(): string | undefined {
    return secondOf(this.#stamp);
  }

  /** Skips this line, and all that came before it. */
  skipTo(line: string): void {
    const {stamp} = split(line);
    if (stamp !== undefined) [this.#stamp, this.#lines] = [stamp, Infinity];
  }

  /** For one reply. If it is the `previous` instance's log, the last reply may already have been the next one's. */
  resume(previous: boolean): Resumption {
    const from = this.#stamp;
    const seam = previous ? this.#seam : undefined;
    let repeats = this.#lines;
    const textIfNew = (line: string): string | undefined => {
      const {stamp, text} = split(line);
      // The kubelet's own complaints have no stamp.
      if (stamp === undefined) return undefined;
      if (seam && stamp > seam.after && stamp < seam.before) return text;
      if (stamp < from || (stamp === from && repeats-- > 0)) return undefined;
      if (stamp > from && this.#stamp === from) this.#seam = {after: from, before: stamp};
      if (stamp > this.#stamp) [this.#stamp, this.#lines] = [stamp, 0];
      if (stamp === this.#stamp) this.#lines++;
      return text;
    };
    return {sinceTime: secondOf(seam?.after ?? from), textIfNew};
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
