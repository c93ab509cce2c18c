import {readFileSync} from 'node:fs';
import {Readable} from 'node:stream';
import {gzipSync} from 'node:zlib';
import {describe, expect, it} from 'vitest';
import {parseConfig} from '../src/config/parse.js';
import {isEntry} from '../src/history/entry-schema.js';
import {LineSplitter} from '../src/line-splitter.js';
import {LIMITS} from '../src/limits.js';
import {YamlRecords} from '../src/sources/files/yaml-records.js';
import {parseDocuments} from '../src/stress/subject/documents.js';
import {factsOfPayload} from '../src/tap/body.js';
import {watchFormat} from '../src/tap/watch-event.js';
import {readYamlFile} from '../src/yaml-file.js';
import {vary} from './stress/values/vary-sample.js';
import {kubectl} from './support/control-plane.js';

const MIB = 1024 * 1024;
const nested = (depth: number) => `${'['.repeat(depth)}${']'.repeat(depth)}`;

it('are stated in the docs', () => {
  const page = readFileSync(new URL('../docs/limits.md', import.meta.url), 'utf8');
  const cells = page
    .match(/^\|.*/gm)!
    .slice(2)
    .map((row) => row.split('|')[2]);
  const stated = [...cells.join(' ').matchAll(/(\d[\d,]*)( MiB)?/g)].map(
    ([, digits, unit]) => Number(digits!.replaceAll(',', '')) * (unit ? MIB : 1),
  );
  expect(stated).toEqual(Object.values(LIMITS));
});

/** Each puts a value under one key of a map, and throws if that is not read. */
const READERS: Record<string, (value: string) => void> = {
  'a manifest': (value) => parseDocuments(`a: ${value}`, 'a.yaml'),
  'reconcile.yaml': (value) => parseConfig(Buffer.from(`version: 1\nx-a: ${value}`), 'r.yaml'),
  '--vary': (value) => vary(`a=${value}`),
  'a YAML export': (value) => {
    const records = new YamlRecords({record: () => {}, stray: () => expect.fail('unreadable')});
    records.write(`a: ${value}`, 1);
    records.end();
  },
  'an apply through the tap': (value) => {
    const body = Buffer.from(`metadata: {name: a}\na: ${value}`);
    if (!factsOfPayload({headers: {'content-type': 'application/apply-patch+yaml'}, body}).name)
      expect.fail('unreadable');
  },
};

describe.each(Object.entries(READERS))('in %s', (_, read) => {
  it('allow nesting up to the limit', () => {
    read(nested(LIMITS.nesting - 1));
    expect(() => read(nested(LIMITS.nesting))).toThrow(/nested more than|unreadable/);
  });

  it('allow aliases up to the limit, and none that refers to itself', () => {
    const aliases = (count: number) => `[&a ${'x'.repeat(4095)}${', *a'.repeat(count)}]`;
    read(aliases(LIMITS.yamlAliases / 4096));
    expect(() => read(aliases(LIMITS.yamlAliases / 4096 + 1))).toThrow(/aliases that expand|unreadable/);
    expect(() => read('&a {<<: *a}')).toThrow(/no finished anchor|not YAML|unreadable/);
  });

  it('refuse a line beyond the limit', () => {
    expect(() => read('x'.repeat(LIMITS.lineLength))).toThrow(/a line of more than|unreadable/);
  });
});

it('allow a recorded entry to be nested up to the limit', () => {
  const entry = (depth: number) => ({seq: 1, at: 1, type: 'limit', message: '', more: JSON.parse(nested(depth - 1))});
  expect([LIMITS.nesting, LIMITS.nesting + 1, 10_000].map((depth) => isEntry(entry(depth)))).toEqual([
    true,
    false,
    false,
  ]);
});

it('allow a YAML file up to the limit', async () => {
  const chunk = Buffer.alloc(MIB);
  const read = (more: number) =>
    readYamlFile(Readable.from([...Array(LIMITS.yamlFile / MIB).fill(chunk), Buffer.alloc(more)]), 'a');
  expect((await read(0)).length).toBe(LIMITS.yamlFile);
  await expect(read(1)).rejects.toThrow('a is larger than');
});

it.each(['-f', '--config'])('end the reading of an endless %s', async (flag) => {
  const {code, stderr} = await kubectl(['reconcile-stress', '--sandbox', flag, '/dev/zero']);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^error: \/dev\/zero is larger than.*\n$/)]);
});

it('cut a streamed line at the limit, without waiting for its end', () => {
  let cuts = 0;
  const splitter = new LineSplitter(() => cuts++);
  const lengths = (chunk: Buffer | string) => [...splitter.split(Buffer.from(chunk))].map(({length}) => length);
  const longest = Buffer.alloc(LIMITS.lineLength, 'x');
  expect([lengths(longest), lengths('\n'), cuts]).toEqual([[], [LIMITS.lineLength], 0]);
  expect([lengths(longest), lengths('x'), cuts]).toEqual([[], [LIMITS.lineLength], 1]);
  expect([lengths(longest), lengths('x\nnext\n'), cuts]).toEqual([[], [4], 1]);
});

it('keep the tap from reading a body or an event beyond the limit', () => {
  const names = (size: number) => {
    const body = Buffer.from('{"metadata":{"name":"a"},"object":{"metadata":{"name":"a"}}}'.padEnd(size));
    const zipped = {headers: {'content-encoding': 'gzip'}, body: gzipSync(body)};
    const read = [factsOfPayload({headers: {}, body}), factsOfPayload(zipped), watchFormat('json').read(body)];
    return read.map(({name}) => name);
  };
  expect(names(LIMITS.tapBody)).toEqual(['a', 'a', 'a']);
  expect(names(LIMITS.tapBody + 1)).toEqual([undefined, undefined, undefined]);
});
