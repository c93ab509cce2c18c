import fc from 'fast-check';
import {expect, it} from 'vitest';
import type {EvidenceEntry} from '../../../../src/run/check/evidence-entry.js';
import {EntryCodec} from '../../../../src/run/check/entry-codec.js';
import {DiskSorter, type Codec} from '../../../../src/run/check/sort/disk-sorter.js';

const asJson: Codec<unknown> = {
  encode: (item, buffer) => buffer.writeJson(item),
  decode: (buffer) => buffer.readJson(),
};

function sortedBy<Item>(sorter: DiskSorter<Item>, items: Item[], keyOf: (item: Item) => number): Item[] {
  for (const item of items) sorter.add(keyOf(item), item);
  const sorted = [...sorter.sorted()];
  sorter.close();
  return sorted;
}

it('sorts stably, however little it may hold', () => {
  const keys = fc.array(fc.nat(20), {maxLength: 300, size: 'max'});
  const property = fc.property(keys, fc.integer({min: 1, max: 6000}), (all, capacity) => {
    const items = all.map((key, index) => ({key, index}));
    const sorted = sortedBy(new DiskSorter(asJson, capacity), items, (item: any) => item.key);
    expect(sorted).toEqual(items.toSorted((a, b) => a.key - b.key));
  });
  fc.assert(property, {seed: 1});
});

it('gives back each write as it was, packed or not', () => {
  const maybe = <T>(value: fc.Arbitrary<T>, freq = 4) => fc.option(value, {nil: undefined, freq});
  const rarely = <T>(value: fc.Arbitrary<T>) => fc.oneof({arbitrary: fc.constant(undefined), weight: 15}, value);
  const odd = fc.constantFrom('', 'é', '名', '\ud800', 'x'.repeat(254), 'x'.repeat(255), 'x'.repeat(2000));
  const text = fc.oneof({arbitrary: fc.constantFrom('a', 'b'), weight: 10}, odd);
  const draft = fc.record({
    type: fc.constant('write'),
    source: fc.constantFrom('audit', 'tap'),
    verb: maybe(fc.constantFrom('create', 'update')),
    code: fc.constantFrom(200, 201),
    resource: text,
    startedAt: maybe(fc.maxSafeNat(), 10),
    ...Object.fromEntries(
      ['id', 'user', 'agent', 'namespace', 'name', 'subresource', 'sentVersion'].map((key) => [key, maybe(text)]),
    ),
    noop: rarely(fc.boolean()),
    owners: rarely(fc.array(text)),
  });
  const entry = fc.record({
    draft,
    at: maybe(fc.maxSafeNat(), 10),
    recording: rarely(fc.nat(1)),
    identity: rarely(text),
  });
  const property = fc.property(fc.array(entry, {maxLength: 100, size: 'max'}), (entries) => {
    expect(sortedBy(new DiskSorter(new EntryCodec(), 2000), entries as EvidenceEntry[], () => 0)).toEqual(entries);
  });
  fc.assert(property, {seed: 1});
});
