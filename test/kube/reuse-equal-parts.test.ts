import fc from 'fast-check';
import {expect, it} from 'vitest';
import {reuseManagedFields, reuseEqualParts} from '../../src/kube/reuse-equal-parts.js';

const {json} = fc.letrec((tie) => ({
  json: fc.oneof(
    {depthSize: 'small'},
    fc.constantFrom(null, 0, 1, '', 'a'),
    fc.array(tie('json'), {maxLength: 2}),
    fc.dictionary(fc.constantFrom('a', '0', 'length', '__proto__', 'constructor'), tie('json'), {maxKeys: 2}),
  ),
}));

it('changes the content of neither version, and shares what is equal', () => {
  const property = fc.property(json, json, json, (same, was, now) => {
    const parsed = (part: unknown) => JSON.parse(JSON.stringify({same: [same], part}));
    const [last, next] = [parsed(was), parsed(now)];
    const equal = reuseEqualParts(next, last);
    expect([last, next].map(sorted)).toEqual([was, now].map(parsed).map(sorted));
    expect(next.same).toBe(last.same);
    expect(equal).toBe(sorted(last) === sorted(next));
  });
  fc.assert(property, {seed: 1, numRuns: 2000});
});

it("shares a manager's fields, wherever it has moved to", () => {
  const objectWith = (...managers: string[]): any => ({
    metadata: {managedFields: managers.map((manager) => ({manager, fieldsV1: {[`f:${manager}`]: {}}}))},
  });
  const [last, next] = [objectWith('a', 'b'), objectWith('b', 'c', 'a')];
  reuseManagedFields(next, last);
  expect(next).toEqual(objectWith('b', 'c', 'a'));
  expect(next.metadata.managedFields[2].fieldsV1).toBe(last.metadata.managedFields[0].fieldsV1);
});

function sorted(value: unknown) {
  return JSON.stringify(value, (_, part) =>
    part && typeof part === 'object' && !Array.isArray(part) ? Object.fromEntries(Object.entries(part).sort()) : part,
  );
}
