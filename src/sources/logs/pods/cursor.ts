const STAMPED = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d+))?(Z|[+-]\d\d:\d\d) ?/;

/** How far a container's log has been read. The kubelet resumes only from a whole second, so lines come again. */
export class Cursor {
  /** In UTC with nine decimals, so that stamps compare as text. */
  #stamp = '';
  /** How many lines with exactly that stamp have been read. */
  #lines = 0;

  get sinceTime(): string | undefined {
    return this.#stamp === '' ? undefined : `${this.#stamp.slice(0, 19)}Z`;
  }

  /** Skips this line, and all that came before it. */
  skipTo(line: string): void {
    const {stamp} = split(line);
    if (stamp !== undefined) [this.#stamp, this.#lines] = [stamp, Infinity];
  }

  /** A filter for one reply: it gives each line's text, unless an earlier reply had that line. */
  resume(): (line: string) => string | undefined {
    const from = this.#stamp;
    let repeats = this.#lines;
    return (line) => {
      const {stamp, text} = split(line);
      // The kubelet's own complaints have no stamp.
      if (stamp === undefined || stamp < from || (stamp === from && repeats-- > 0)) return undefined;
      if (stamp > this.#stamp) [this.#stamp, this.#lines] = [stamp, 0];
      if (stamp === this.#stamp) this.#lines++;
      return text;
    };
  }
}

function split(line: string): {stamp?: string; text: string} {
  const [prefix = '', seconds, decimals = '', zone] = STAMPED.exec(line) ?? [];
  const utc = new Date(`${seconds}${zone}`);
  if (Number.isNaN(utc.getTime())) return {text: line};
  return {stamp: `${utc.toISOString().slice(0, 19)}.${decimals.padEnd(9, '0')}`, text: line.slice(prefix.length)};
}
