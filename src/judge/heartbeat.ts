import {isContent} from '../model/diff.js';
import type {Change} from './change.js';

/** Heartbeats are 5s or more apart. The margin allows for jitter in when events arrive. */
export const HEARTBEAT_MS = 4500;

/** Whether a change is a heartbeat. Updates the member's `lastBeat`. */
export function noteHeartbeat({at, tree, member, edits, cosmetic, class: changeClass}: Change): boolean {
  const timed = cosmetic === 'timestamps';
  const alone = at - Math.max(member.changedAt, tree.inputAt ?? -Infinity) >= HEARTBEAT_MS;
  if (!timed && (!alone || isContent(changeClass))) return false;
  const last = member.lastBeat;
  const paths = edits.map((edit) => edit.path).join();
  const spaced = last === undefined || at - last.at >= HEARTBEAT_MS;
  const repeats = last !== undefined && spaced && last.paths === paths && last.at > (tree.inputAt ?? -Infinity);
  member.lastBeat = {at, paths, beats: repeats ? last.beats + 1 : 1};
  return repeats || (timed && spaced);
}
