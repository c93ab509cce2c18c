import {readFileSync} from 'node:fs';
import {gzipSync} from 'node:zlib';
import {describe, expect, it} from 'vitest';
import {parseConfig} from '../src/library/config/parse.js';
import {isEntry} from '../src/model/is-entry.js';
import type {NewEntry} from '../src/model/entry.js';
import {History} from '../src/model/history.js';
import {LineSplitter} from '../src/files/line-splitter.js';
import {LIMITS} from '../src/model/limits.js';
import {YamlRecords} from '../src/sources/files/yaml-records.js';
import {parseDocuments} from '../src/run/stress/subject/documents.js';
import {factsOfPayload} from '../src/tap/body.js';
import {watchFormat} from '../src/tap/watch-event.js';
import {vary} from './run/stress/values/vary-sample.js';
import {kubectl} from './support/control-plane.js';

const MIB = 1024 * 1024;
const nested = (depth: number) => `${'['.repeat(depth)}${']'.repeat(depth)}`;

it('are stated in the docs', () => {
  const page = readFileSync(new URL('../docs/reference.md', import.meta.url), 'utf8');
  const section = page.split(/^## /m).find((text) => text.startsWith('Limits on input'))!;
  const cells = section
    .match(/^\|.*/gm)!
    .slice(2)
    .map((row) => row.split('|')[2]);
  const stated = [...cells.join(' ').matchAll(/(\d[\d,]*)( MiB)?/g)].map(
    ([, digits, unit]) => Number(digits!.replaceAll(',', '')) * (unit ? MIB : 1),
  );
  expect(stated).toEqual(Object.values(LIMITS));
});

/** Each puts a value under one key of a map, and throws if that is not read. */
const READERS: Record<string, (value: string) => unknown> = {
  'a manifest': (value) => parseDocuments(`a: ${value}`, 'a.yaml'),
  'reconcile.yaml': (value) => parseConfig(Buffer.from(`version: 1\nx-a: ${value}`), 'r.yaml'),
  '--vary': (value) => vary(`a=${value}`),
  'a YAML export': (value) => {
    const records = new YamlRecords({record: () => {}, unparsed: () => expect.fail('unreadable')});
    records.write(`a: ${value}`, 1);
    records.end();
  },
  'an apply through the tap': (value) => {
    const body = Buffer.from(`metadata: {name: a}\na: ${value}`);
    if (!factsOfPayload({headers: {'content-type': 'application/apply-patch+yaml'}, body}).name)
      expect.fail('unreadable');
  },
};

describe.each(Object.entries(READERS))('in %s', (_, reader) => {
  const read = async (value: string) => void (await reader(value));

  it('allow nesting up to the limit', async () => {
    await read(nested(LIMITS.nesting - 1));
    await expect(read(nested(LIMITS.nesting))).rejects.toThrow(/nested more than|unreadable/);
  });

  it('allow aliases up to the limit, and none that refers to itself', async () => {
    const aliases = (count: number) => `[&a ${'x'.repeat(4095)}${', *a'.repeat(count)}]`;
    await read(aliases(LIMITS.yamlAliases / 4096));
    await expect(read(aliases(LIMITS.yamlAliases / 4096 + 1))).rejects.toThrow(/aliases that expand|unreadable/);
    await expect(read('&a {<<: *a}')).rejects.toThrow(/no finished anchor|not YAML|unreadable/);
  });

  it('refuse text in double quotes beyond the limit', async () => {
    await expect(read(`"${'x'.repeat(LIMITS.yamlQuoted + 1)}"`)).rejects.toThrow(/double quotes|unreadable/);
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

it('allow a live object to be nested as deep as its entry may be', () => {
  const entries = (depth: number) => {
    const [history, seen] = [new History(), [] as string[]];
    history.listen(({type}) => seen.push(type));
    const object = {apiVersion: 'v1', kind: 'A', metadata: {name: 'a'}, spec: JSON.parse(nested(depth - 1))};
    history.append({type: 'object', object} as NewEntry);
    return seen;
  };
  expect([entries(LIMITS.nesting - 1), entries(LIMITS.nesting)]).toEqual([['object'], ['limit', 'object']]);
});

it('allow a record of a YAML export up to the limit', () => {
  const outcome = (bytes: number) => {
    const seen: string[] = [];
    const records = new YamlRecords({record: () => seen.push('read'), unparsed: () => seen.push('skipped')});
    records.write(`a: é #`.padEnd(bytes - '\n'.length - 1), 1);
    records.end();
    return seen;
  };
  expect([LIMITS.lineLength, LIMITS.lineLength + 1].flatMap(outcome)).toEqual(['read', 'skipped']);
});

it.each(['-f', '--config', '--kubeconfig'])('end the reading of an endless %s', async (flag) => {
  const {code, stderr} = await kubectl(['reconcile-stress', 'deploy/web', flag, '/dev/zero'], {
    env: {KUBECONFIG: '/dev/null'},
  });
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^error: .*\/dev\/zero is larger than.*\n$/)]);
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
