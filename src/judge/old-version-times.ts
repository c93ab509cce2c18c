import type {EntryOf} from '../model/entry.js';

interface Span {
  /** Where several stress runs are merged, the prefix of the ids of one run's trials. */
  scope: string;
  from: number;
  to: number;
}

/** When the version to upgrade from was running. What it did is never held against the version under test. */
export class OldVersionTimes {
  readonly #spans: Span[] = [];

  take({event, isOld, scope = '', at}: EntryOf<'controller'>): void {
    if (event !== 'started') return;
    for (const span of this.#spans) if (span.scope === scope) span.to = Math.min(span.to, at);
    if (isOld) this.#spans.push({scope, from: at, to: Infinity});
  }

  /** It goes by the entry's time, since an audit log tells of a write well after it was made. */
  includes({tree = '', at}: {tree?: string; at: number}): boolean {
    return this.#spans.some(({scope, from, to}) => tree.startsWith(scope) && at >= from && at < to);
  }
}
