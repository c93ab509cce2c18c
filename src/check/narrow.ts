import type {ObjectSeen} from '../history/entry.js';
import {uidOf} from '../history/object.js';
import type {Evidence, Piece} from './evidence.js';

/** Applies the filters, and notes in the evidence's limits what they hid. */
export function* narrow(pieces: Iterable<Piece>, evidence: Evidence): Generator<Piece, void> {
  const {filter, recordings} = evidence;
  /** Each watched object as it stood at --since. */
  const earlier = new Map<string, ObjectSeen>();
  let cutRecording = false;

  function* catchUp(): Generator<Piece, void> {
    for (const seen of earlier.values()) yield {draft: {...seen, event: 'listed'}, at: filter.since};
    earlier.clear();
  }

  function keeps({draft, at, recording}: Piece): boolean {
    if (draft.type === 'write') return filter.keepsWrite(draft, at);
    if (at === undefined || at > filter.until) return false;
    if (draft.type === 'metrics') return at >= filter.since;
    if (draft.type !== 'object') return true;
    const kept = filter.keepsObject(draft);
    // A trial is judged against other trials, from their start.
    if (recordings[recording ?? -1]?.run.command === 'stress') return true;
    if (!kept || at >= filter.since) return kept;
    if (draft.event === 'deleted' || draft.event === 'released') earlier.delete(uidOf(draft.object));
    else earlier.set(uidOf(draft.object), draft);
    return false;
  }

  for (const piece of pieces) {
    if ((piece.at ?? Infinity) >= filter.since) yield* catchUp();
    const {draft} = piece;
    if (!keeps(piece)) cutRecording ||= piece.recording !== undefined;
    else
      yield draft.type === 'write' && filter.isBackground(draft)
        ? {...piece, draft: {...draft, background: true}}
        : piece;
  }
  yield* catchUp();
  if (!filter.matched) {
    evidence.limit('Nothing in the evidence matches the filters. Check their spelling and the time range.', true);
  } else if (cutRecording) {
    evidence.limit(
      'The filters hid part of a recording, and so perhaps a fault. For a pass, check it with none.',
      true,
    );
  }
}
