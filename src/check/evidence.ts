import type {Draft, EntryOf, Limit, SourceOpened} from '../history/entry.js';
import type {Write} from '../history/write.js';
import type {Filter} from './filter.js';
import {PiecePacking} from './piece-packing.js';
import {Spool} from './spool.js';

export interface Piece {
  draft: Draft;
  /** Absent if nothing in its file tells the time. */
  at?: number;
  /** The place of its recording in `recordings`, if it is from one. */
  recording?: number;
  /** The same for each copy of a log's line. */
  identity?: string;
}

export interface Recording {
  file: string;
  run: EntryOf<'run'>;
  end?: EntryOf<'end'>;
  lastSeq: number;
  lastAt: number;
}

/** Everything read from the files, before any of it is judged. */
export class Evidence {
  readonly pieces = new Spool(new PiecePacking());
  readonly sources: SourceOpened[] = [];
  readonly limits: Limit[] = [];
  readonly recordings: Recording[] = [];
  firstAt = Infinity;
  lastAt = -Infinity;

  constructor(readonly filter: Filter) {}

  /** The evidence reaches this moment, whether or not anything was written then. */
  cover(at: number): void {
    this.firstAt = Math.min(this.firstAt, Math.floor(at));
    this.lastAt = Math.max(this.lastAt, Math.floor(at));
  }

  /** It takes `write` over, since copying each is slow. */
  addWrite(write: Write, at: number | undefined, identity?: string): void {
    const draft = Object.assign(write, {type: 'write' as const});
    this.add({draft, at: at && Math.floor(at), identity}, at ?? Number.MAX_SAFE_INTEGER);
  }

  add(piece: Piece, place: number): void {
    this.filter.survey(piece.draft);
    this.pieces.add(place, piece);
  }

  limit(message: string, inconclusive?: true, undercounts?: true): void {
    this.limits.push({type: 'limit', message, inconclusive, undercounts});
  }
}
