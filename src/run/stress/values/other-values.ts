import type {Json} from '../../../model/object.js';
import type {Path} from '../../../model/path.js';
import {otherConstants, statedDefault} from './constants.js';
import type {Schema} from './schema.js';

/** `100m`, `1Gi`, `30s`, `25%`, `1h30m`: the first number is the one to change. */
const MEASURE = /^(\d+)((?:\.\d+)?(?:[numkMGTPE]|[KMGTPE]i|ms|s|h|%)?(?:\d+(?:ms|[smh]))*)$/;
/** Above this, a count is decreased, so that no trial asks for more than the sample does. */
const SMALL = 3;
const SOME_PORT = 18_081;
export const ANY_TEXT = 'a';
const DURATION = /duration|interval|period|timeout|delay/i;
const BY_NAME: Array<[RegExp, string[]]> = [
  [/image$/i, ['example.invalid/app:1']],
  [/version$|^tag$/i, ['1.0.0']],
  [/(?:path|dir|directory)$/i, ['/extra']],
];

/**
 * Up to two valid values other than `current`, close to it. For an absent field, a small one that is not its default.
 */
export function otherValues(schema: Schema, key: string, current: Json | undefined, path: Path = [key]): Json[] {
  const from = current ?? defaultOf(schema) ?? describedDefault(schema);
  const type = from === undefined ? schema.type : typeof from;
  if (schema.enum) {
    const others = schema.enum.filter((value) => value !== from && value !== null && value !== '');
    // Where no default is stated, it is most often the first.
    return (from === undefined ? [...others.slice(1), ...others.slice(0, 1)] : others).slice(0, 2);
  }
  if (from === undefined && type === 'integer' && /^port$|Port$/.test(key) && (schema.maximum ?? Infinity) > SOME_PORT)
    return otherNumbers(schema, SOME_PORT);
  if (type === 'boolean') return [!from];
  if (type === 'integer' || type === 'number') return otherNumbers(schema, from as number | undefined);
  const given = typeof from === 'string' ? from : undefined;
  const constants = type === 'string' ? otherConstants(schema, path, given) : undefined;
  if (constants) return constants.filter((word) => fits(schema, word)).slice(0, 1);
  if (from === 'true' || from === 'false') return [String(from === 'false')];
  if (typeof from === 'string')
    return otherTexts(from)
      .filter((text) => fits(schema, text))
      .slice(0, 1);
  if (schema['x-kubernetes-int-or-string'] || schema.format === 'int-or-string') return [schema.pattern ? '1' : 1];
  if (schema.format === 'quantity') return ['1'];
  if (type !== 'string') return [];
  const isDuration =
    schema.format === 'duration' || DURATION.test(key) || /\bduration\b/i.test(schema.description ?? '');
  const usual = BY_NAME.find(([name]) => name.test(key))?.[1] ?? [];
  const guesses = isDuration ? ['30s'] : [...usual, ANY_TEXT, 'abcdefgh', '1', '30s', 'A', 'v1.0.0', 'a/b'];
  return schema.format && !isDuration ? [] : guesses.filter((text) => fits(schema, text)).slice(0, 1);
}

/** An empty text stands for no value, as in the `name` of Kubernetes' references. */
export function defaultOf(schema: Schema): Json | undefined {
  return schema.default === '' ? undefined : schema.default;
}

function describedDefault(schema: Schema): Json | undefined {
  const word = statedDefault(schema);
  if (word === undefined) return undefined;
  if (schema.type === 'boolean') return word.toLowerCase() === 'true';
  if (schema.type === 'integer') return /^\d+$/.test(word) ? Number(word) : undefined;
  return schema.enum?.find((value) => value === word);
}

function otherNumbers(schema: Schema, from: number | undefined): number[] {
  const {minimum = -Infinity, maximum = Infinity, exclusiveMinimum, exclusiveMaximum, multipleOf} = schema;
  const step = multipleOf ?? (from === undefined || Number.isInteger(from) ? 1 : Math.abs(from) / 2);
  const least = Math.ceil(Math.max(step, Math.min(minimum, Number.MAX_SAFE_INTEGER)) / step) * step;
  const near =
    from === undefined
      ? // An absent count often means 1.
        [least === 1 ? 2 : least, least, least + step, Math.min(maximum, 0)]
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

export function fits({pattern, minLength = 0, maxLength = Infinity}: Schema, text: string): boolean {
  if (text.length < minLength || text.length > maxLength) return false;
  try {
    return pattern === undefined || new RegExp(pattern).test(text);
  } catch {
    // The pattern uses Go syntax that JavaScript lacks. The server's dry run will check the value.
    return true;
  }
}
