import fc from 'fast-check';
import {expect, it} from 'vitest';
import {formatPath, isUnder, parsePath, valueAt, withValue} from '../../src/model/path.js';

const seeded = {seed: 1, numRuns: 300};
const key = fc.oneof(fc.string(), fc.constantFrom('__proto__', 'constructor', '0', 'a.b/c', '\n'));
const paths = fc.array(fc.oneof(key, fc.nat(3)), {minLength: 1, maxLength: 5});

it('parses what it formats', () => {
  fc.assert(
    fc.property(paths, (path) => void expect(parsePath(formatPath(path))).toEqual(path)),
    seeded,
  );
});

it('reads what it set, and leaves the original alone', () => {
  const property = fc.property(fc.jsonValue(), paths, (root, path) => {
    const before = JSON.stringify(root);
    expect(valueAt(withValue(root, path, 'new'), path)).toBe('new');
    expect(JSON.stringify(root)).toBe(before);
  });
  fc.assert(property, seeded);
});

it.each(['', 'a..b', 'a.', 'a[', 'a[-1]', 'a[0]b', 'a b', 'a["\\x"]'])('refuses %j', (text) => {
  expect(parsePath(text)).toBeUndefined();
});

it('removes a key or an item, and makes nothing on the way to an absent one', () => {
  expect(withValue({a: [1, 2], b: 1}, ['a', 0], undefined)).toEqual({a: [2], b: 1});
  expect(withValue({a: 1, b: 1}, ['a'], undefined)).toStrictEqual({b: 1});
  expect(withValue({}, ['a', 'b'], undefined)).toStrictEqual({});
});

it('matches a prefix by whole segments, with * for any', () => {
  expect(isUnder(['ports', 1, 'port'], parsePath('ports[*]')!)).toBe(true);
  expect(isUnder(['ports'], ['port'])).toBe(false);
  expect(isUnder(['ports'], ['ports', '*'])).toBe(false);
});
