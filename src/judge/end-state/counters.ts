import {classOfPath, isContent} from '../../model/diff.js';
import type {Json} from '../../model/object.js';
import {compare, type Difference} from './compare.js';
import type {NormalisedObject} from './normalise.js';

/** Whether a difference could be a count of updates, or a log of them. That is never so in a spec or in data. */
export function mayBeCounter(difference: Difference): boolean {
  return difference.type === 'value' && !isContent(classOfPath(difference.segments)) && (stepOf(difference) ?? 0) !== 0;
}

/**
 * The fields that count updates, as `Kind name pattern`, given one object's states as it went A, B, A, B, A. A counter
 * rises with every update. A field that rises by one amount for A and another for B is a sum of values, not a counter.
 */
export function countersOf(walk: NormalisedObject[][]): string[] {
  const rises = new Map<string, number[]>();
  for (const [index, state] of walk.slice(1).entries()) {
    for (const difference of compare(walk[index] ?? [], state, () => false).filter(mayBeCounter)) {
      const key = counterKey(difference);
      const steps = rises.get(key) ?? walk.slice(1).map(() => 0);
      rises.set(key, steps.with(index, (steps[index] ?? 0) + (stepOf(difference) ?? 0)));
    }
  }
  const alternates = (steps: number[]): boolean =>
    steps[0] !== steps[1] && steps.every((step, index) => step === steps[index % 2]);
  return [...rises].filter(([, steps]) => steps.every((step) => step > 0) && !alternates(steps)).map(([key]) => key);
}

/** A list that counts updates covers its items too. */
export function isCounted({objectKey, pattern, segments}: Difference, counters: readonly string[]): boolean {
  const key = `${objectKey} ${pattern}`;
  return !isContent(classOfPath(segments)) && counters.some((each) => key === each || key.startsWith(`${each}[`));
}

function counterKey({objectKey, pattern}: Difference): string {
  return `${objectKey} ${pattern.replace(/\[\+\]$/, '')}`;
}

function stepOf({pattern, expected, actual}: Difference): number | undefined {
  if (pattern.endsWith('[+]')) return actual === undefined ? -1 : 1;
  const [from, to] = [numberIn(expected), numberIn(actual)];
  return from === undefined || to === undefined ? undefined : to - from;
}

/** `3`, `"3"` and `"rev-3"` are all 3. */
function numberIn(value: Json | undefined): number | undefined {
  if (value === undefined || typeof value === 'number') return value ?? 0;
  const digits = typeof value === 'string' ? /^\D*(\d+)\D*$/.exec(value)?.[1] : undefined;
  return digits === undefined ? undefined : Number(digits);
}
