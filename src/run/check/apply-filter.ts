import type {ObjectSeen} from '../../model/entry.js';
import {uidOf} from '../../model/object.js';
import type {EvidenceEntry} from './evidence-entry.js';
import type {Evidence} from './evidence.js';

/** Applies the filters, and adds a note to the evidence if they hid part of a recording or matched nothing. */
export function* applyFilter(entries: Iterable<EvidenceEntry>, evidence: Evidence): Generator<EvidenceEntry, void> {
  const {filter, recordings} = evidence;
  /** Each watched object as it stood at --since. */
  const earlier = new Map<string, ObjectSeen>();
  let cutRecording = false;

  function* catchUp(): Generator<EvidenceEntry, void> {
    for (const seen of earlier.values()) yield {draft: {...seen, event: 'listed'}, at: filter.since};
    earlier.clear();
  }

  function keeps({draft, at, recording}: EvidenceEntry): boolean {
    if (draft.type === 'write') return filter.keepsWrite(draft, at);
    if (draft.type === 'failed-reconcile') return filter.keepsFailure(draft, at);
    if (at === undefined || at > filter.until) return false;
    if (draft.type === 'metrics') return at >= filter.since;
    if (draft.type !== 'object') return true;
    const kept = filter.keepsObject(draft);
    // A stress recording keeps all its objects, since each trial is compared with others from its start.
    if (recordings[recording ?? -1]?.run.command === 'stress') return true;
    if (!kept || at >= filter.since) return kept;
    if (draft.event === 'deleted' || draft.event === 'released') earlier.delete(uidOf(draft.object));
    else earlier.set(uidOf(draft.object), draft);
    return false;
  }

  for (const entry of entries) {
    if ((entry.at ?? Infinity) >= filter.since) yield* catchUp();
    const {draft} = entry;
    if (!keeps(entry)) cutRecording ||= entry.recording !== undefined;
    else
      yield draft.type === 'write' && filter.isBackground(draft)
        ? {...entry, draft: {...draft, background: true}}
        : entry;
  }
  yield* catchUp();
  if (!filter.matched) {
    evidence.addCoverageNote(
      'Nothing in the evidence matches the filters. Check their spelling and the time range.',
      true,
    );
  } else if (cutRecording) {
    evidence.addCoverageNote(
      'The filters hid part of a recording, which may contain a failure. To get a pass, check it without filters.',
      true,
    );
  }
}
