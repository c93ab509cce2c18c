import fc from 'fast-check';
import {expect, it} from 'vitest';
import {Spool} from '../../src/check/spool.js';

it('sorts stably, however little it may hold', () => {
  const keys = fc.array(fc.nat(20), {maxLength: 300, size: 'max'});
  const property = fc.property(keys, fc.integer({min: 1, max: 200}), (all, capacity) => {
    const items = all.map((key, index) => ({key, index}));
    const spool = new Spool(capacity);
    for (const item of items) spool.add(item.key, item);
    expect([...spool.sorted()]).toEqual(items.toSorted((a, b) => a.key - b.key));
    spool.close();
  });
  fc.assert(property, {seed: 1});
});
