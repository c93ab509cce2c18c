import fc from 'fast-check';
import {expect, it} from 'vitest';
import {classOfChange, diffObjects} from '../../src/model/diff.js';
import {valueAt} from '../../src/model/path.js';

const object = (fields = {}, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'A',
  metadata: {name: 'a', ...metadata},
  ...fields,
});

const {value} = fc.letrec((tie) => ({
  value: fc.oneof(
    {maxDepth: 3},
    fc.constantFrom(null, 0, 1, '', false),
    fc.array(tie('value'), {maxLength: 2}),
    fc.dictionary(fc.constantFrom('a', 'b.c', 'constructor'), tie('value'), {maxKeys: 2, noNullPrototype: true}),
  ),
}));

it('finds edits just when objects differ, each true to both sides, and the same backwards', () => {
  const canonical = (spec: unknown) =>
    JSON.stringify(spec, (_, each) =>
      each && typeof each === 'object' && !Array.isArray(each)
        ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => a.localeCompare(b)))
        : each,
    );
  const property = fc.property(value, value, (one, other) => {
    const [was, now] = [object({spec: one}), object({spec: other})];
    const edits = diffObjects(was, now);
    expect(edits.length === 0).toBe(canonical(one) === canonical(other));
    expect(diffObjects(was, structuredClone(was))).toEqual([]);
    for (const {segments, before, after} of edits) {
      expect(before).toBe(valueAt(was, segments));
      expect(after).toBe(valueAt(now, segments));
    }
    expect(
      diffObjects(now, was)
        .map(({path}) => path)
        .sort(),
    ).toEqual(edits.map(({path}) => path).sort());
  });
  fc.assert(property, {seed: 1, numRuns: 300});
});

it("leaves out the server's bookkeeping, and lists a new map key by key", () => {
  const after = object({}, {resourceVersion: '2', generation: 2, managedFields: [{}], labels: {'a/b': 'c'}});
  expect(diffObjects(object(), after).map(({path}) => path)).toEqual(['metadata.labels["a/b"]']);
});

it.each([
  [{spec: {a: 1}, status: {a: 1}}, 'spec'],
  [{rules: []}, 'spec'],
  [{binaryData: {a: ''}}, 'data'],
  [{status: {a: 1}}, 'status'],
  [{}, 'metadata-only'],
])('classes a label and %j as %s', (fields, expected) => {
  expect(classOfChange(diffObjects(object(), object(fields, {labels: {a: 'b'}})))).toBe(expected);
});
