import type {NewEntry, Gap} from '../model/entry.js';

export type Outage = Pick<Gap, 'resource' | 'since' | 'reason'>;

/** A relist's events come straight after its gap, but a child counts only once its owner's kind has relisted too. */
const CATCH_UP_MS = 10_000;
/** An outage that is over sooner is a dropped connection, which is neither shown nor recorded. */
export const NOTABLE_OUTAGE_MS = 2000;

/**
 * Dozens of kinds are watched in case a child appears. A gap in a kind that never had a followed object barely affects
 * the verdict, so those kinds are listed in one note, and only the others are recorded as gaps.
 */
export class Gaps {
  readonly #relevant: Set<string>;
  readonly #others = new Map<string, {gap: Gap; at: number}>();

  constructor(
    named: string[],
    private readonly append: (draft: NewEntry) => void,
  ) {
    this.#relevant = new Set(named);
  }

  /** Whether a gap in this resource affects the verdict. */
  matters(resource: string): boolean {
    return this.#relevant.has(resource);
  }

  take(gap: Gap, now: number): void {
    if (this.matters(gap.resource)) this.append(gap);
    else this.#others.set(gap.resource, {gap, at: now});
  }

  resumed(resource: string, since: number, now: number): void {
    if (this.matters(resource) && now - since >= NOTABLE_OUTAGE_MS) this.append({type: 'resumed', resource, since});
  }

  /** Call before recording an object of this resource. */
  sawObject(resource: string, now: number): void {
    this.#relevant.add(resource);
    const other = this.#others.get(resource);
    if (!other || now - other.at > CATCH_UP_MS) return;
    this.#others.delete(resource);
    this.append(other.gap);
  }

  close(outages: Outage[], now: number): void {
    for (const outage of outages) {
      const reason = `the watch was still down when the run ended. ${outage.reason}`;
      this.take({type: 'gap', ...outage, reason, open: true}, now);
    }
    if (this.#others.size === 0) return;
    const kinds = [...this.#others.keys()].sort();
    const named = kinds.slice(0, 5).join(', ') + (kinds.length > 5 ? ` and ${kinds.length - 5} more kinds` : '');
    this.append({
      type: 'limit',
      message: `The watch on ${named} had a gap. No child of those kinds was seen, but one may have been missed.`,
    });
  }
}
