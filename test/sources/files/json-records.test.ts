import fc from 'fast-check';
import {expect, it} from 'vitest';
import {JsonRecords} from '../../../src/sources/files/json-records.js';

const records = fc.array(fc.record({id: fc.string(), body: fc.jsonValue()}), {minLength: 1});
const layout = fc.constantFrom<(all: unknown[], indent: number) => string>(
  (all, indent) => all.map((each) => JSON.stringify(each, null, indent)).join('\n'),
  (all, indent) => all.map((each) => JSON.stringify(each, null, indent)).join(''),
  (all, indent) => JSON.stringify(all, null, indent),
  (items, indent) => JSON.stringify({kind: 'List', items, after: [{a: {}}]}, null, indent),
);

it('finds the same records in any layout, wherever a long line is cut', () => {
  const property = fc.property(records, layout, fc.constantFrom(0, 2), fc.nat(40), (all, lay, indent, cut) => {
    const found: unknown[] = [];
    const reader = new JsonRecords({record: (value) => found.push(value), unparsed: (text) => found.push(text)});
    for (const [index, line] of lay(all, indent).split('\n').entries()) {
      reader.write(line.slice(0, 20 + cut), index + 1, true);
      reader.write(line.slice(20 + cut), index + 1);
    }
    reader.end();
    expect(JSON.stringify(found)).toBe(JSON.stringify(all));
  });
  fc.assert(property, {seed: 1, numRuns: 300});
});
