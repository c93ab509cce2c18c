import fc from 'fast-check';
import {expect, test} from 'vitest';
import {digestOf} from '../../src/model/digest.js';
import {KnownValues} from '../../src/model/known-values.js';

const SMALLEST_TABLE = 4096;

function knowing(values: string[], tableBytes?: number) {
  const known = new KnownValues(() => '<hidden>', tableBytes);
  for (const value of values) known.addOnce(value, digestOf(value), () => ({whole: [value]}));
  return known;
}

test.for([undefined, SMALLEST_TABLE])('no value is left in a text, with a table of %s bytes', (tableBytes) => {
  // With two letters, values overlap and start alike.
  const value = fc.string({unit: fc.constantFrom('a', 'b'), minLength: 12, maxLength: 300, size: 'max'});
  const values = fc.array(value, {minLength: 1, maxLength: 80, size: 'max'});
  fc.assert(
    fc.property(values, fc.string(), fc.string(), (all, before, after) => {
      const known = knowing(all, tableBytes);
      for (const each of all) expect(known.hideIn(before + each + after)).not.toContain(each);
    }),
    {seed: 1, numRuns: 50},
  );
});

test('a full table withholds all that follows the start of a value, and nothing else', () => {
  const values = Array.from({length: 200}, (_, index) => digestOf(String(index)));
  const known = knowing(values, SMALLEST_TABLE);
  expect(known.isFull).toBe(true);
  expect(known.hideIn(`a ${values[0]} b`)).toBe('a <hidden> b');
  expect(known.hideIn(`a ${values[199]} b`)).toMatch(/^a <withheld:\w{16}>$/);
  expect(known.hideIn('text that holds no value')).toBe('text that holds no value');
});

test('a long text that keeps starting like a value is searched in one pass', () => {
  const text = 'a'.repeat(2 ** 20);
  expect(knowing([`${text}b`]).hideIn(text, () => false)).toBe(text);
});
