import fc from 'fast-check';
import {expect} from 'vitest';
import {withValue, type Path} from '../../src/model/path.js';
import type {Json} from '../../src/model/object.js';
import {UserError} from '../../src/model/user-error.js';

/** `FUZZ=100 FUZZ_SEED=7` tries a hundred times as many cases, and other ones. */
export const runs = (count: number) => ({
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: count * Number(process.env.FUZZ ?? 1),
});

export const INHERITED = ['__proto__', 'constructor', 'prototype', 'toString'];
const SYNTAX = [
  ...'\n\r\t\0 "\'\\{}[]():,.=*&!|>#%-/?@`\uFEFF\u2028é',
  '<<: ',
  '&a ',
  '*a',
  '---\n',
  '!!binary ',
  '\x1b[',
];
const NUMBERS = ['-1', '1e999', '.inf', '9'.repeat(30)];
const token = fc.oneof(fc.constantFrom(...SYNTAX), fc.constantFrom(...INHERITED, ...NUMBERS, 'null', ''));

/** A sample with a few parts cut out, doubled or replaced; now and then, any text at all. */
export function mutated(...samples: string[]): fc.Arbitrary<string> {
  const edit = fc.record({at: fc.nat(), cut: fc.nat(12), put: fc.option(token), word: fc.boolean()});
  const edited = fc
    .tuple(fc.constantFrom(...samples), fc.array(edit, {minLength: 1, maxLength: 4}))
    .map(([sample, edits]) =>
      edits.reduce((text, {at, cut, put, word}) => {
        const words = word ? [...text.matchAll(/\w+/g)] : [];
        const chosen = words[at % words.length];
        const [start, length] = chosen ? [chosen.index, chosen[0].length] : [at % (text.length + 1), cut];
        return text.slice(0, start) + (put ?? text.slice(start, start + length).repeat(2)) + text.slice(start + length);
      }, sample),
    );
  const soup = fc.array(token).map((tokens) => tokens.join(''));
  return fc.oneof({arbitrary: edited, weight: 8}, soup, fc.string({unit: 'binary'}));
}

function pathsIn(value: unknown, above: Path = []): Path[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => {
    const path = [...above, Array.isArray(value) ? Number(key) : key];
    return [path, ...pathsIn(item, path)];
  });
}

const ODD: Array<Json | undefined> = [undefined, null, true, 0, -1, 1e300, '', 'x', ...INHERITED, [], [null], [1], {}];
const odd = fc.oneof(
  fc.constantFrom(...ODD),
  fc.constantFrom<Json>(...INHERITED.map((key) => ({[key]: {polluted: 1}}))),
);

/** Valid JSON of the wrong shape: a sample with one field removed, or given another value. */
export function reshaped<Sample>(sample: Sample): fc.Arbitrary<Sample> {
  const paths = pathsIn(sample);
  return fc.tuple(fc.noBias(fc.nat(paths.length - 1)), odd).map(([at, value]) => withValue(sample, paths[at]!, value));
}

/** The result, or undefined for a UserError. Any other exception fails the test, as does a change to every object. */
export async function unlessRefused<Result>(read: () => Result): Promise<Awaited<Result> | undefined> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  } finally {
    expect(Object.keys(Object.prototype)).toEqual([]);
  }
}
