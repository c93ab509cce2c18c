import fc from 'fast-check';
import {expect, test} from 'vitest';
import {LIMITS} from '../../../../src/model/limits.js';
import {parseDocuments, readDocuments} from '../../../../src/run/stress/subject/documents.js';
import {readMinifiedJson} from '../../../../src/run/stress/subject/minified-json.js';

test('a minified bundle of 10 MB is read, though as YAML it would pass the limit on tokens', async () => {
  const fields = Array.from({length: 1000}, (_, at) => [`f${at}`, {type: 'string', format: 'date'}]);
  const items = Array<object>(260).fill({properties: Object.fromEntries(fields)});
  const text = JSON.stringify({kind: 'List', items});
  expect(text.length).toBeGreaterThan(10e6);
  expect(JSON.stringify(await parseDocuments(text, 'a.json')) === `[${text}]`).toBe(true);
});

test('minified objects have the values and lines that the YAML parser gives them', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.jsonValue(), {minLength: 1}), async (values) => {
      const text = values.map((a) => JSON.stringify({a})).join('\n\n');
      expect(await readDocuments(text, 'a.json')).toEqual(await readDocuments(`${text}\n# YAML`, 'a.json'));
    }),
    {seed: 1, numRuns: 50},
  );
});

test.for([
  ['nesting', () => '['.repeat(LIMITS.nesting) + ']'.repeat(LIMITS.nesting)],
  ['quoted text', () => `"${'x'.repeat(LIMITS.yamlQuoted + 1)}"`],
  ['tokens', () => `[${'0,'.repeat(LIMITS.yamlTokens)}0]`],
] as const)('text beyond the limit on %s is left for the YAML parser to refuse', ([, value]) => {
  expect(readMinifiedJson(`{"a":${value()}}`) === undefined).toBe(true);
});
