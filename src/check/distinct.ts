import type {Draft} from '../history/entry.js';
import {uidOf} from '../history/object.js';
import {RecentIds} from '../history/recent-ids.js';
import type {Piece} from './evidence.js';

/** Pieces come in order of time, so copies are close together. */
const REMEMBERED = 10_000;

/** Drops what several files, or parts of one, hold in common, and keeps the names of different recordings apart. */
export function* distinct(pieces: Iterable<Piece>, recordings: number): Generator<Piece, void> {
  const holders = new RecentIds(REMEMBERED);
  const trials = new Set<string>();
  for (const piece of pieces) {
    const {draft, recording = -1} = piece;
    const identity = piece.identity ?? identityOf(piece);
    if (identity !== undefined) {
      const holder = holders.claim(identity, recording);
      // What one recording holds twice, the live run saw twice.
      if (holder !== undefined && (holder !== recording || recording === -1)) continue;
    }
    yield recordings > 1 && recording !== -1
      ? {...piece, draft: renumbered(draft, recording, recordings, trials)}
      : piece;
  }
}

function identityOf({draft}: Piece): string | undefined {
  if (draft.type === 'write') return draft.id && (draft.source === 'audit' ? draft.id : draft.source + draft.id);
  if (draft.type !== 'object' || draft.object.metadata.resourceVersion === undefined) return undefined;
  const gone = draft.event === 'deleted' || draft.event === 'released';
  return `${uidOf(draft.object)} ${draft.object.metadata.resourceVersion} ${gone}`;
}

function renumbered(draft: Draft, recording: number, recordings: number, trials: Set<string>): Draft {
  const apart = (id: number): number => id * recordings + recording;
  const rename = (trial: string): string => `${recording + 1}:${trial}`;
  // A watch's trees are UIDs, which mean the same in every recording.
  if ('tree' in draft && draft.tree !== undefined && trials.has(rename(draft.tree))) {
    return {...draft, tree: rename(draft.tree)};
  }
  // One stress run's restart or gap is nothing to another's trials.
  if (draft.type === 'controller' || draft.type === 'gap' || draft.type === 'resumed')
    return trials.size > 0 ? {...draft, scope: rename('')} : draft;
  if (!('trial' in draft)) return draft;
  const trial = rename(draft.trial);
  trials.add(trial);
  if (draft.type === 'shrunk') return {...draft, trial, to: rename(draft.to), repeats: draft.repeats.map(rename)};
  if (draft.type === 'snapshot') return {...draft, trial, id: apart(draft.id)};
  if (draft.type !== 'check' || draft.expected.state !== 'fresh') return {...draft, trial};
  const {references, walks} = draft.expected;
  const expected = {...draft.expected, references: references.map(apart), walks: walks.map((walk) => walk.map(apart))};
  return {...draft, trial, expected};
}
