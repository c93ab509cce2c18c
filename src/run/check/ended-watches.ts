import type {EvidenceEntry} from './evidence-entry.js';
import type {Evidence} from './evidence.js';

/** Whether a watched tree has, at this moment, neither converged nor failed to. */
export type IsUndecided = (tree: string, at: number) => boolean;

/**
 * Other evidence may continue after a watch's recording ends. That extra time says nothing about objects that were
 * still settling, but would turn them into a pass or a fail, so it is marked as a gap.
 */
export function* withGapsAfterWatches(
  entries: Iterable<EvidenceEntry>,
  {recordings}: Evidence,
  lastAt: number,
  isUndecided: IsUndecided,
): Generator<EvidenceEntry, void> {
  const ends = recordings
    .flatMap(({run, end, file}, recording) => (run.command === 'watch' && end ? {recording, file, at: end.at} : []))
    .sort((a, b) => a.at - b.at);
  const followed = new Map<string, {resource: string; by: Set<number | undefined>}>();

  function* passTo(now: number): Generator<EvidenceEntry, void> {
    for (let end = ends[0]; end && end.at < now; end = ends[0]) {
      ends.shift();
      const {recording, file, at} = end;
      const dropped = [...followed].filter(([, {by}]) => by.delete(recording) && by.size === 0);
      const resource = dropped.find(([tree]) => isUndecided(tree, at))?.[1].resource;
      const reason = `the recording ${file} ends before the other evidence`;
      if (resource) yield {draft: {type: 'gap', resource, since: at, reason, open: true}, at};
    }
  }

  for (const entry of entries) {
    const {draft, at = lastAt, recording} = entry;
    if (ends.length > 0) yield* passTo(at);
    if (draft.type === 'object' && draft.role === 'target' && draft.tree !== undefined) {
      const tree = followed.get(draft.tree) ?? {resource: draft.resource, by: new Set()};
      followed.set(draft.tree, tree);
      tree.by.add(recording);
    }
    yield entry;
  }
  yield* passTo(lastAt);
}
