import type {NewEntry} from '../../model/entry.js';
import {uidOf} from '../../model/object.js';
import {RecentIds} from '../../model/recent-ids.js';
import type {EvidenceEntry} from './evidence-entry.js';

/** Entries arrive in time order, so duplicates are close together. */
const REMEMBERED = 10_000;

/**
 * Drops entries that overlapping files duplicate, and renames trials so that those of different recordings don't
 * collide.
 */
export function* deduplicate(entries: Iterable<EvidenceEntry>, recordings: number): Generator<EvidenceEntry, void> {
  const holders = new RecentIds(REMEMBERED);
  const trials = new Set<string>();
  for (const entry of entries) {
    const {draft, recording = -1} = entry;
    const identity = entry.identity ?? identityOf(entry);
    if (identity !== undefined) {
      const holder = holders.claim(identity, recording);
      // A duplicate within one recording is kept, since the live run saw it twice too.
      if (holder !== undefined && (holder !== recording || recording === -1)) continue;
    }
    yield recordings > 1 && recording !== -1
      ? {...entry, draft: renumbered(draft, recording, recordings, trials)}
      : entry;
  }
}

function identityOf({draft}: EvidenceEntry): string | undefined {
  if (draft.type === 'write') return draft.id && (draft.source === 'audit' ? draft.id : draft.source + draft.id);
  if (draft.type !== 'object' || draft.object.metadata.resourceVersion === undefined) return undefined;
  const gone = draft.event === 'deleted' || draft.event === 'released';
  return `${uidOf(draft.object)} ${draft.object.metadata.resourceVersion} ${gone}`;
}

function renumbered(draft: NewEntry, recording: number, recordings: number, trials: Set<string>): NewEntry {
  const uniqueId = (id: number): number => id * recordings + recording;
  const rename = (trial: string): string => `${recording + 1}:${trial}`;
  // A watch's trees are UIDs, which mean the same in every recording.
  if ('tree' in draft && draft.tree !== undefined && trials.has(rename(draft.tree))) {
    return {...draft, tree: rename(draft.tree)};
  }
  // One stress run's restart or gap must not affect another run's trials.
  if (draft.type === 'controller' || draft.type === 'gap' || draft.type === 'resumed')
    return trials.size > 0 ? {...draft, scope: rename('')} : draft;
  if (!('trial' in draft) || draft.trial === undefined) return draft;
  const trial = rename(draft.trial);
  trials.add(trial);
  if (draft.type === 'shrunk') return {...draft, trial, to: rename(draft.to), repeats: draft.repeats.map(rename)};
  if (draft.type === 'snapshot') return {...draft, trial, id: uniqueId(draft.id)};
  if (draft.type !== 'check' || draft.expected.state !== 'fresh') return {...draft, trial};
  const {references, walks} = draft.expected;
  const expected = {
    ...draft.expected,
    references: references.map(uniqueId),
    walks: walks.map((walk) => walk.map(uniqueId)),
  };
  return {...draft, trial, expected};
}
