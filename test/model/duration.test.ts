import fc from 'fast-check';
import {describe, expect, it} from 'vitest';
import {parseDuration} from '../../src/model/duration.js';

describe('parseDuration', () => {
  it('adds up its parts', () => {
    fc.assert(
      fc.property(fc.nat(99), fc.nat(99), fc.nat(99), fc.nat(999), (h, m, s, ms) => {
        expect(parseDuration(`${h}h${m}m${s}s${ms}ms`)).toBe(((h * 60 + m) * 60 + s) * 1000 + ms);
      }),
      {seed: 1},
    );
    expect(['1.5s', '.5m', '0'].map(parseDuration)).toEqual([1500, 30_000, 0]);
  });

  it.each(['', '30', 's', '-1s', '1d', '1s 2s', '1e3s'])('refuses %j', (text) => {
    expect(parseDuration(text)).toBeUndefined();
  });
});
