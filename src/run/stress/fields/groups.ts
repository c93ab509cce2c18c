import {isMap, type Json} from '../../../model/object.js';
import {areIndependent, type Change} from '../values/change.js';

const MOST_IN_GROUP = 64;
/** A shorter text could be in any message by chance. */
const SHORTEST_MARK = 4;

/**
 * Puts the changes into few groups of independent ones, the largest first. Those that the controller may have no use for
 * are kept apart from the rest, at most `mostDoubtful` together.
 */
export function groupsOf(changes: Change[], mostDoubtful = MOST_IN_GROUP): Change[][] {
  const groups: Change[][] = [];
  for (const change of changes) {
    const doubts = doubtsOf(change);
    const fits = (group: Change[]): boolean =>
      group.length < (doubts > 0 ? mostDoubtful : MOST_IN_GROUP) &&
      group.every((other) => doubtsOf(other) === doubts && areIndependent(change, other));
    const group = groups.find(fits);
    if (group) group.push(change);
    else groups.push([change]);
  }
  // No other trial makes a change that can't be undone, so it must not be the one that the budget leaves out.
  const rankOf = ([first]: Change[]): number => (!first || first.isOneWay ? -1 : Number(doubtsOf(first) > 1));
  return groups.sort((a, b) => rankOf(a) - rankOf(b) || b.length - a.length);
}

/** 0 for a plain change, 1 for a doubtful one, and 2 for one that needs a doubtful one. */
function doubtsOf({isDoubtful = false, needs}: Change): number {
  return needs.some((need) => need.isDoubtful) ? 2 : Number(isDoubtful);
}

/**
 * Splits a group that met trouble. Each change that the evidence mentions is taken out by itself. If that tells none
 * apart, the group is halved.
 */
export function split(group: Change[], evidence: string): Change[][] {
  const words = new Set(evidence.toLowerCase().match(/[\w-]+/g));
  const byValue = group.filter(({value}) => marksIn(value).some((mark) => words.has(mark)));
  const byName = group.filter(({field}) => words.has(String(field.path.at(-1)).toLowerCase()));
  const named = [byValue, byName].find(({length}) => length > 0 && length <= group.length / 2);
  if (!named) return halvesOf(group);
  return [...named.map((change) => [change]), group.filter((change) => !named.includes(change))];
}

export function halvesOf(group: Change[]): Change[][] {
  const half = Math.ceil(group.length / 2);
  return [group.slice(0, half), group.slice(half)];
}

/** The words in a value that are its own: those with a digit, as made-up ones have. */
function marksIn(value: Json | undefined): string[] {
  if (Array.isArray(value) || isMap(value)) return Object.values(value).flatMap(marksIn);
  const words =
    String(value ?? '')
      .toLowerCase()
      .match(/[\w-]+/g) ?? [];
  return words.filter((word) => word.length >= SHORTEST_MARK && /\d/.test(word));
}
