import {isMap, type Json} from '../../../model/object.js';
import {areIndependent, type Change} from '../values/change.js';

const MOST_IN_GROUP = 64;
/** A group of risky changes is likely to be split, which takes longer the larger it is. */
const MOST_RISKY = 8;
/** A shorter text could be in any message by chance. */
const SHORTEST_MARK = 4;

/**
 * Puts the changes into few groups of independent ones, in the order to try them: every field's first value, then the
 * further ones. Within each, the larger groups come first. Risky changes are kept apart, in small groups.
 */
export function groupsOf(
  changes: Change[],
  isRisky: (change: Change) => boolean | undefined = () => false,
): Change[][] {
  const stageOf = (change: Change): string => `${change.isFurther ?? false} ${isRisky(change) ?? false}`;
  const groups: Change[][] = [];
  for (const change of changes) {
    const fits = (group: Change[]): boolean =>
      group.length < (isRisky(change) ? MOST_RISKY : MOST_IN_GROUP) &&
      group.every((other) => stageOf(other) === stageOf(change) && areIndependent(change, other));
    const group = groups.find(fits);
    if (group) group.push(change);
    else groups.push([change]);
  }
  const isFurther = ([first]: Change[]): number => Number(first?.isFurther ?? false);
  // No other trial makes a change that can't be undone, so it must not be the one that the budget leaves out.
  const isOneWay = ([first]: Change[]): number => Number(first?.isOneWay ?? false);
  return groups.sort((a, b) => isOneWay(b) - isOneWay(a) || isFurther(a) - isFurther(b) || b.length - a.length);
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
