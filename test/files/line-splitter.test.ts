import fc from 'fast-check';
import {expect, test} from 'vitest';
import {LineSplitter} from '../../src/files/line-splitter.js';

test('gives the same lines wherever the chunks are cut, even inside a character', () => {
  const line = fc.string({unit: 'grapheme', minLength: 1}).filter((text) => !text.includes('\n'));
  fc.assert(
    fc.property(fc.array(line), fc.array(fc.nat(20)), (lines, sizes) => {
      const bytes = Buffer.from(lines.map((text) => `${text}\n`).join(''));
      const splitter = new LineSplitter();
      let at = 0;
      const got = [...sizes, bytes.length].flatMap((size) => [...splitter.split(bytes.subarray(at, (at += size)))]);
      expect(got).toEqual(lines);
      expect(splitter.midLine).toBe(false);
    }),
    {seed: 1},
  );
});
