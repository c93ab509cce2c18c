import type {Evidence} from './evidence.js';

/** One kind of evidence in one file, and the time that it covers. */
export class FileSource {
  #recognised = false;
  #from = Infinity;
  #to = -Infinity;

  constructor(
    private readonly evidence: Evidence,
    private readonly name: 'audit' | 'logs' | 'events',
    private readonly file: string,
  ) {}

  /** Call for each record, whether or not it tells of a write. */
  cover(at: number | undefined): void {
    this.#recognised = true;
    if (at === undefined) return;
    this.#from = Math.min(this.#from, at);
    this.#to = Math.max(this.#to, at);
  }

  /** Adds it to the evidence, if it had any record. Returns whether it did. */
  end(): boolean {
    if (!this.#recognised) return false;
    const {evidence, name, file} = this;
    const period = this.#from <= this.#to ? {from: Math.floor(this.#from), to: Math.floor(this.#to)} : {};
    for (const at of [period.from, period.to]) if (at !== undefined) evidence.cover(at);
    const coverage = name === 'audit' ? 'exact' : 'lower-bound';
    evidence.sources.push({type: 'source', name, coverage, detail: file, ...period});
    return true;
  }
}
