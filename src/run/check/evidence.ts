import type {EntryOf, CoverageNote, FailedReconcile, SourceOpened, WriteSeen} from '../../model/entry.js';
import type {Write} from '../../model/write.js';
import type {EvidenceEntry} from './evidence-entry.js';
import type {Filter} from './filter.js';
import {EntryCodec} from './entry-codec.js';
import {DiskSorter} from './sort/disk-sorter.js';
import type {ShardedRun} from './shards.js';

export interface Recording extends ShardedRun {
  file: string;
  run: EntryOf<'run'>;
  end?: EntryOf<'end'>;
  lastSeq: number;
  lastAt: number;
}

/** Everything read from the files, before any of it is judged. */
export class Evidence {
  readonly entries = new DiskSorter(new EntryCodec());
  readonly sources: SourceOpened[] = [];
  readonly coverageNotes: CoverageNote[] = [];
  readonly recordings: Recording[] = [];
  firstAt = Infinity;
  lastAt = -Infinity;

  constructor(readonly filter: Filter) {}

  /** Extends the evidence's time range to this moment, whether or not anything was written then. */
  cover(at: number): void {
    this.firstAt = Math.min(this.firstAt, Math.floor(at));
    this.lastAt = Math.max(this.lastAt, Math.floor(at));
  }

  /** Modifies and keeps `write`, since copying every write is slow. */
  addWrite(write: Write, at: number | undefined, identity?: string): void {
    this.addDated(Object.assign(write, {type: 'write' as const}), at, identity);
  }

  /** What has no time goes last. */
  addDated(draft: WriteSeen | FailedReconcile, at: number | undefined, identity?: string): void {
    if (at === undefined) Object.assign(draft, {undated: true}, draft.type === 'write' && {untimed: true});
    this.add({draft, at: at && Math.floor(at), identity}, at ?? Number.MAX_SAFE_INTEGER);
  }

  add(entry: EvidenceEntry, sortKey: number): void {
    this.filter.scan(entry.draft);
    this.entries.add(sortKey, entry);
  }

  addCoverageNote(message: string, inconclusive?: true, undercounts?: true): void {
    this.coverageNotes.push({type: 'limit', message, inconclusive, undercounts});
  }
}
