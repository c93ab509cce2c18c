import {appendFileSync, mkdtempSync, renameSync, rmSync, writeFileSync} from 'node:fs';
import {open} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import fc from 'fast-check';
import {afterAll, expect, test} from 'vitest';
import {followFile} from '../../../src/sources/files/follow-file.js';
import {LineReader} from '../../../src/sources/files/line-reader.js';

const dir = mkdtempSync(join(tmpdir(), 'follow-file-'));
const path = join(dir, 'log');
afterAll(() => rmSync(dir, {recursive: true}));

async function linesAfter(content: string | Buffer, act: () => void) {
  writeFileSync(path, content);
  const lines: string[] = [];
  const follower = await followFile(path, {what: 'log', onLine: (line, number) => lines.push(`${number} ${line}`)});
  act();
  await follower.close();
  return lines;
}

test('it starts with the line being written, and holds back an unfinished one', async () => {
  expect(await linesAfter('old\nha', () => appendFileSync(path, 'lf\nnew\nunfini'))).toEqual(['2 half', '3 new']);
});

test('after rotation, the old file is finished before the new one is begun', async () => {
  const lines = await linesAfter('old\n', () => {
    renameSync(path, `${path}.1`);
    appendFileSync(`${path}.1`, 'last\n');
    writeFileSync(path, 'first\n');
  });
  expect(lines).toEqual(['2 last', '1 first']);
});

test('a file that is moved and not yet replaced is still followed', async () => {
  const lines = await linesAfter('', () => {
    renameSync(path, `${path}.1`);
    appendFileSync(`${path}.1`, 'last\n');
  });
  expect(lines).toEqual(['1 last']);
});

test.each(['a', 'longer than the old content'])('truncation is noticed: %s', async (line) => {
  expect(await linesAfter('old line\n', () => writeFileSync(path, `${line}\n`))).toEqual([`1 ${line}`]);
});

test('a file is read in its own encoding, as is the one that replaces it', async () => {
  const wide = (text: string) => Buffer.from(text, 'utf16le');
  const old = wide('\uFEFFold\n');
  expect(await linesAfter(old, () => appendFileSync(path, wide('né\n')))).toEqual(['2 né']);
  expect(await linesAfter(old, () => writeFileSync(path, '\uFEFFné\n'))).toEqual(['1 né']);
});

test('lines come out whole wherever the writes are cut, even inside a character', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.string({unit: 'grapheme'})), fc.integer({min: 3, max: 40}), async (rest, step) => {
      const lines = ['first', ...rest];
      const bytes = Buffer.from(lines.map((line) => `${line}\n`).join(''));
      const file = await open(path, 'w+');
      const reader = new LineReader(file);
      const read: string[] = [];
      for (let at = 0; at < bytes.length; at += step) {
        await file.write(bytes.subarray(at, at + step));
        await reader.read((line) => read.push(line));
      }
      await file.close();
      expect(read).toEqual(lines);
    }),
    {seed: 1, numRuns: 30},
  );
});
