import fc from 'fast-check';
import {expect, it} from 'vitest';
import {parse, stringify} from 'yaml';
import {parseYaml} from '../../src/files/bounded-yaml.js';
import {LIMITS} from '../../src/model/limits.js';

const read = (text: string) => parseYaml(text, 'a.yaml');

const NESTED: Record<string, (depth: number) => string> = {
  brackets: (depth) => `${'['.repeat(depth)}x${']'.repeat(depth)}`,
  items: (depth) => `${'- '.repeat(depth)}x`,
  maps: (depth) => `${Array.from({length: depth}, (_, at) => `${' '.repeat(at)}a:`).join('\n')} x`,
  aliases: (depth) => ['- &a0 x', ...Array.from({length: depth - 1}, (_, at) => `- &a${at + 1} [*a${at}]`)].join('\n'),
};

it.each(Object.entries(NESTED))('takes %s nested to the limit, and no deeper', (_, nested) => {
  expect(read(nested(LIMITS.nesting))).toEqual(parse(nested(LIMITS.nesting), {maxAliasCount: -1}));
  expect(() => read(nested(LIMITS.nesting + 1))).toThrow('a.yaml is nested more than 256 levels deep');
});

it('takes aliases that expand to the limit, and no more', () => {
  const uses = (count: number) => `[&a ${'x'.repeat(1023)}${', *a'.repeat(count)}]`;
  expect(read(uses(LIMITS.yamlAliases / 1024))).toHaveLength(LIMITS.yamlAliases / 1024 + 1);
  expect(() => read(uses(LIMITS.yamlAliases / 1024 + 1))).toThrow('a.yaml has aliases that expand to more than');
});

it('reads long text in double quotes as the library does, as a key, a value or an anchor', () => {
  const long = fc.string({unit: fc.constantFrom(...'ab \n\t"\\é😀\x01'), minLength: 30, maxLength: 200});
  fc.assert(
    fc.property(long, long, (key, value) => {
      const quoted = stringify({[key]: value, more: [value, {key}]}, {defaultStringType: 'QUOTE_DOUBLE'});
      const text = `${quoted}a: &a ${JSON.stringify(value)} # note\nb: {${JSON.stringify(key)}:*a}\n`;
      expect(read(text)).toEqual(parse(text));
    }),
    {seed: 1},
  );
});

const mergeBomb = Array.from({length: 40}, (_, at) => `a${at + 1}: &a${at + 1} {<<: [*a${at}, *a${at}]}`).join('\n');

it.each([
  ['a list that holds itself', 'a: &a [*a]', /alias at line 1 has no finished anchor/],
  ['a map that merges itself', 'a: &a\n  <<: *a', /alias at line 2 has no finished anchor/],
  ['a cycle through an anchor that is used twice', 'a: &a 1\nb: &a [*a]', /no finished anchor/],
  ['a bomb of merges', `a0: &a0 {}\n${mergeBomb}`, /aliases that expand/],
  ['a merge of text', 'a: {<<: hunter2}', /<< that is not given a map/],
  ['a Markdown fence', '```yaml\na: 1\n```', /Remove the Markdown fence at line 1/],
  ['a no-break space', 'a: 1\nb:\u00a02\nc: 3', /no-break space at line 2/],
  ['a comment of another language', '// note\n{"a": 1}', /comment with # and not \/\/ at line 1/],
  ['UTF-16 with no mark', Buffer.from('a: 1', 'utf16le').toString(), /UTF-16 with a byte-order mark/],
  ['two documents', 'a: 1\n---\nb: 2', /second document at line 2/],
  ['an alias that is really a password', 'a: *hunter2', /^(?!.*hunter2).*in quotes/],
])('refuses %s', (_, text, message) => {
  expect(() => read(text)).toThrow(message);
});

it('resolves aliases and merges as the library does', () => {
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue({maxDepth: 2})), (shared) => {
      const text = `${stringify({a: shared, b: [shared, {c: shared}]})}d: {e: 1, <<: *a1}`;
      expect(read(text)).toEqual(parse(text, {merge: true}));
    }),
    {seed: 1},
  );
});
