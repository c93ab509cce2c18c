import fc from 'fast-check';
import {expect, it} from 'vitest';
import {stringify} from 'yaml';
import {parseDocuments} from '../../../../src/run/stress/subject/documents.js';
import {kubectl} from '../../../support/control-plane.js';

const parse = (text: string) => parseDocuments(text, 'a.yaml');

it('reads values, keys and merges as real kubectl does', async () => {
  const values = `yes No y N on OFF yEs True tRUE 0644 0o644 0O17 089 0x1F 0b11 -0b11 +12 -012 1_000 _1 1e3 1.e3 .5 1.
    -.5 1.10 12:30 2024-01-02 2024-01-02T03:04:05Z ~ Null "yes" '0644' = 1e999 0x . e3 00 09.5 500m 1Gi 1.2.3`;
  const tagged = ['!!str 12', '!!binary aGk=', '!!float 1', '!!int "3"', '!own 1', '!!timestamp 2024-01-02'];
  const input = `apiVersion: example.com/v1
kind: Widget
metadata: {name: a, labels: {a: b}}
base: &base {p: 1, q: 2}
before: {p: 0, <<: *base}
after: {<<: *base, p: 0}
both: {<<: [{p: 3}, *base]}
twice: 1
twice: 2
empty:
block: |
  yes
keys: {yes: 1, 0644: 2, 1.50: 3}
values: [${[...values.split(/\s+/), ...tagged].join(', ')}]
`;
  const {stdout} = await kubectl(['label', '--local', '--overwrite', '-f', '-', 'a=b', '-ojson'], {input});
  expect(await parse(input)).toEqual([JSON.parse(stdout)]);
});

it('reads back any JSON, alone, in a stream or as quoted YAML', async () => {
  const objects = fc.dictionary(fc.string(), fc.jsonValue({maxDepth: 3}), {minKeys: 1});
  await fc.assert(
    fc.asyncProperty(objects, fc.constantFrom('', '\t', '  '), async (given, indent) => {
      const json = JSON.stringify(given, null, indent);
      const value: unknown = JSON.parse(json);
      expect(await parse(`${json}\n${json}${json}`)).toEqual([value, value, value]);
      expect(await parse(stringify(value, {defaultStringType: 'QUOTE_DOUBLE'}))).toEqual([value]);
    }),
    {seed: 1},
  );
});

const chain = (count: number, body: (alias: string) => string) =>
  ['a0: &a0 [x]', ...Array.from({length: count}, (_, at) => `a${at + 1}: &a${at + 1} [${body(`*a${at}`)}]`)].join('\n');

it.each([
  ['an alias bomb', chain(30, (alias) => Array(9).fill(alias).join()), /aliases that expand/],
  ['nesting by aliases', chain(300, (alias) => alias), /nested more than/],
  ['nested brackets', '['.repeat(1e6), /nested more than/],
  ['nested items', '- '.repeat(1e6), /nested more than/],
  ['a cycle', 'a: &a [*a]', /no finished anchor/],
  ['a template', 'a: {{ .Values.a }}', /render it first/],
])('refuses %s', async (_, text, message) => {
  await expect(parse(text)).rejects.toThrow(message);
});

it('takes an anchor that is used many times', async () => {
  expect((await parse(`[&a {b: 1}${', *a'.repeat(500)}]`))[0]).toHaveLength(501);
});

it.each([
  `a: b\nc: "${'long '.repeat(9)}\\Uhunter2"`,
  `a: b\nc: "${'long '.repeat(9)}hunter2`,
  'a: b\nc: "hunter2',
  'a: b\nc: |hunter2',
  'a: b\nc: "\\Uhunter2"',
])('gives the line, not its text: %j', async (text) => {
  await expect(parse(text)).rejects.toThrow(/^(?!.*hunter).* at line 2\.$/);
});
