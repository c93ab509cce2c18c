import fc from 'fast-check';
import {expect, it} from 'vitest';
import {ChunkDecoder, decodeText} from '../../src/files/text.js';
import {ENCODINGS} from '../support/encodings.js';

it.each(Object.entries(ENCODINGS))('reads %s, whole or in chunks of any size', async (_, encode) => {
  const texts = fc.oneof(
    fc.string({unit: 'grapheme'}),
    fc.constantFrom('<meta charset="latin1">é', 'é😀'.repeat(20_000)),
  );
  await fc.assert(
    fc.asyncProperty(texts, fc.integer({min: 1, max: 7}), async (text, parts) => {
      const [bytes, decoder] = [encode(text), new ChunkDecoder()];
      const size = Math.ceil(bytes.length / parts);
      let read = '';
      for (let at = 0; at < bytes.length; at += size) read += decoder.write(bytes.subarray(at, at + size));
      // A followed file has no end to wait for.
      if (bytes.length > 1) expect(read).toBe(text);
      expect([read + (await decoder.end()), decodeText(bytes)]).toEqual([text, text]);
    }),
    {seed: 1},
  );
});

it('loses only the byte that is not UTF-8', () => {
  expect(decodeText(Buffer.from('# Zoë\na: 1', 'latin1'))).toBe('# Zo\uFFFD\na: 1');
});
