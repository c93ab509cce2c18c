import type {Json} from '../../history/object.js';
import type {Schema} from './schema.js';

/** `100m`, `1Gi`, `30s`, `25%`, `1h30m`: the first number is the one to move. */
const MEASURE = /^(\d+)((?:\.\d+)?(?:[numkMGTPE]|[KMGTPE]i|ms|s|h|%)?(?:\d+(?:ms|[smh]))*)$/;
/** Above this, a count is moved down, so that no trial asks for more than the sample does. */
const SMALL = 3;
const DURATION = /duration|interval|period|timeout|delay/i;

/** Up to two valid values other than `current`, close to it. For an absent field, the smallest that would do. */
export function otherValues(schema: Schema, key: string, current: Json | undefined): Json[] {
  const from = current ?? schema.default;
  const type = from === undefined ? schema.type : typeof from;
  if (schema.enum) return schema.enum.filter((value) => value !== from && value !== null && value !== '').slice(0, 2);
  if (type === 'boolean') return [!from];
  if (type === 'integer' || type === 'number') return otherNumbers(schema, from as number | undefined);
  if (typeof from === 'string')
    return otherTexts(from)
      .filter((text) => fits(schema, text))
      .slice(0, 1);
  if (schema['x-kubernetes-int-or-string'] || schema.format === 'int-or-string') return [schema.pattern ? '1' : 1];
  if (schema.format === 'quantity') return ['1'];
  if (type !== 'string') return [];
  const isDuration =
    schema.format === 'duration' || DURATION.test(key) || /\bduration\b/i.test(schema.description ?? '');
  const guesses = isDuration ? ['30s'] : ['a', 'abcdefgh', '1', '30s', 'A', 'v1.0.0', 'a/b'];
  return schema.format && !isDuration ? [] : guesses.filter((text) => fits(schema, text)).slice(0, 1);
}

function otherNumbers(schema: Schema, from: number | undefined): number[] {
  const {minimum = -Infinity, maximum = Infinity, exclusiveMinimum, exclusiveMaximum, multipleOf} = schema;
  const step = multipleOf ?? (from === undefined || Number.isInteger(from) ? 1 : Math.abs(from) / 2);
  const least = Math.ceil(Math.max(step, Math.min(minimum, Number.MAX_SAFE_INTEGER)) / step) * step;
  const near =
    from === undefined
      ? [least, least + step, Math.min(maximum, 0)]
      : from > SMALL
        ? [from - step, from + step]
        : [from + step, from - step];
  const valid = near.filter((value) => {
    const inRange =
      (exclusiveMinimum ? value > minimum : value >= minimum) &&
      (exclusiveMaximum ? value < maximum : value <= maximum);
    return inRange && (value >= 0 || minimum > -Infinity || (from ?? 0) < 0);
  });
  // Zero often means "off" or "unset", so it is a last resort.
  const positive = valid.filter((value) => value !== 0);
  return (positive.length > 0 ? positive : valid).slice(0, from !== undefined && from <= SMALL ? 2 : 1);
}

function otherTexts(from: string): string[] {
  const [, number, unit] = MEASURE.exec(from) ?? [];
  if (number !== undefined) return otherNumbers({}, Number(number)).map((other) => `${other}${unit}`);
  const counted = from.replace(/\d(?=\D*$)/, (digit) => String((Number(digit) + 1) % 10));
  const lettered = from.replace(
    /[a-z](?=[^a-z]*$)/i,
    (letter) => ({b: 'c', B: 'C'})[letter] ?? (letter < 'a' ? 'B' : 'b'),
  );
  return [counted, `${from}-b`, `${from}b`, lettered].filter((text) => text !== from);
}

function fits({pattern, minLength = 0, maxLength = Infinity}: Schema, text: string): boolean {
  if (text.length < minLength || text.length > maxLength) return false;
  try {
    return pattern === undefined || new RegExp(pattern).test(text);
  } catch {
    // Go's dialect has more; the server will say.
    return true;
  }
}
