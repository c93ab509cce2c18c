import {classOfPath, isContent} from '../../model/diff.js';
import type {Json} from '../../model/object.js';
import {quantityOf} from '../../model/quantity.js';
import {mayBeBuiltIn, shapeAt} from '../schemas.js';
import type {Mismatch} from './mismatch.js';
import type {NormalisedObject} from './normalise.js';

/** Maps in which an empty value is kept, for where there is no schema to say so. */
const TEXT_MAPS = new Set<unknown>(['labels', 'annotations', 'matchLabels', 'nodeSelector', 'data', 'stringData']);
const DURATION = /^(?:\d+(?:\.\d+)?(?:ms|[smh]))+$/;
const MILLISECONDS: Record<string, number> = {ms: 1, s: 1000, m: 60_000, h: 3_600_000};

/**
 * Whether an operator's update of the user's own object explains a difference in its spec. A typed client drops or adds
 * zeros, and respells quantities and durations, and which object it has updated last is a matter of chance. Whatever
 * that does to a child is still compared.
 */
export function isClientRewrite(
  {role, source, shape}: NormalisedObject,
  {segments, expected, actual}: Mismatch,
): boolean {
  // The server passes a built-in kind through its Go type on every write, so a zero that is left there means something.
  const isCustom = shape !== undefined || !mayBeBuiltIn(source);
  if (role === 'child' || !isCustom || !isContent(classOfPath(segments))) return false;
  if (expected !== undefined && actual !== undefined) return isSameAmount(expected, actual);
  const parent = segments.slice(0, -1);
  const inStruct = typeof segments.at(-1) === 'string' && !shapeAt(shape, parent)?.map && !TEXT_MAPS.has(parent.at(-1));
  const present = expected ?? actual;
  // Absent means the default. One that is not zero shows where the client has added the struct around it.
  const byDefault = shapeAt(shape, segments)?.default;
  return inStruct && (byDefault === undefined ? !present || present === '0s' : present === byDefault);
}

function isSameAmount(one: Json, other: Json): boolean {
  // Two bare numbers, such as the versions "1.1" and "1.10", are not quantities that a client has reformatted.
  const hasUnit = [one, other].some((value) => typeof value === 'string' && /[a-z]/i.test(value));
  if (!hasUnit && typeof one === typeof other) return false;
  return [quantityOf, durationOf].some((read) => {
    const [first, second] = [one, other].map((value) => (typeof value === 'object' ? undefined : read(String(value))));
    return first !== undefined && first.toPrecision(15) === second?.toPrecision(15);
  });
}

function durationOf(text: string): number | undefined {
  if (!DURATION.test(text)) return undefined;
  const parts = [...text.matchAll(/([\d.]+)(ms|[smh])/g)];
  return parts.reduce((sum, [, number, unit = '']) => sum + Number(number) * (MILLISECONDS[unit] ?? 0), 0);
}
