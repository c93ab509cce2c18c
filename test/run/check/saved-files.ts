import {mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import {gzipSync} from 'node:zlib';
import {afterAll} from 'vitest';

/** Recorded from a real API server. */
export const samplePath = (name: string) => join(import.meta.dirname, 'fixtures', `audit-${name}.jsonl`);
export const linesOf = (path: string) => readFileSync(path, 'utf8').trimEnd().split('\n');

/** Gives a function that saves a file in a folder that lasts as long as the test file. */
export function useFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'check-'));
  afterAll(() => rmSync(folder, {recursive: true}));
  return (name: string, content: string | Buffer = '') => {
    const path = join(folder, name);
    mkdirSync(dirname(path), {recursive: true});
    writeFileSync(path, content);
    return path;
  };
}

export const text = (lines: string[]) => `${lines.join('\n')}\n`;
export const pretty = (value: unknown) => JSON.stringify(value, null, 2);
const prettyEach = (lines: string[]) => lines.flatMap((line) => pretty(JSON.parse(line)).split('\n'));
const utf16 = (lines: string[]) => Buffer.from(`\uFEFF${lines.join('\r\n')}\r\n`, 'utf16le');

/** The ways that people save any file of JSON lines. */
export const FORMS: Record<string, (lines: string[]) => string | Buffer> = {
  gzip: (lines) => gzipSync(text(lines)),
  'a byte-order mark': (lines) => `\uFEFF${text(lines)}`,
  'joined files, each with a byte-order mark': (lines) => text(lines.map((line) => `\uFEFF${line}`)),
  'UTF-16': utf16,
  'big-endian UTF-16, gzipped': (lines) => gzipSync(utf16(lines).swap16()),
  CRLF: (lines) => lines.join('\r\n'),
  CR: (lines) => lines.join('\r'),
  'blank lines': (lines) => `\n${lines.join('\n \n')}`,
  'a title': (lines) => text(['Saved from [prod] on Friday', '', ...lines]),
  'a Markdown fence': (lines) => text(['```json', ...lines, '```']),
  'CRI prefixes': (lines) => text(lines.map((line) => `2026-12-25T03:12:39.1Z stdout F ${line}`)),
  "kubectl's prefixes": (lines) => text(lines.map((line) => `[pod/a-1/main] ${line}`)),
  'colour codes': (lines) => text(lines.map((line) => line.replace(/"\w+":/g, '\u001b[1;34m$&\u001b[0m'))),
  'an array on one line': (lines) => `[${lines.join(',')}]`,
  'an array, an item a line': (lines) => `[\n${lines.join(',\n')}\n]\n`,
  'a pretty array': (lines) => pretty(lines.map((line) => JSON.parse(line))),
  'pretty JSON': (lines) => text(prettyEach(lines)),
  'concatenated JSON': (lines) => lines.join(''),
  'overlapping parts': (lines) => text([...lines.slice(0, -2), ...lines.slice(2)]),
};

export const withStamps = (lines: string[]) => text(prettyEach(lines).map((line, n) => `[12:00:${n}] ${line}`));
