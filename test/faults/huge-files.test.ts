import {spawn, spawnSync} from 'node:child_process';
import {once} from 'node:events';
import {appendFileSync} from 'node:fs';
import {gzipSync} from 'node:zlib';
import {expect, it} from 'vitest';
import {LIMITS} from '../../src/model/limits.js';
import {followAudit} from '../../src/sources/audit/follow-audit.js';
import {followFile} from '../../src/sources/files/follow-file.js';
import {root} from '../catalogue/run-program.js';
import {linesOf, samplePath, text, useFolder} from '../run/check/saved-files.js';

const save = useFolder();
const CHECK = `${root}/bin/kubectl-reconcile_check`;
const check = (...args: string[]) => spawnSync(CHECK, args, {encoding: 'utf8'});
const events = linesOf(samplePath('causes'));
const conflict = events.find((line) => line.includes('"code":409'))!;
const withBody = (body: string) => conflict.replace(/}$/, `,"requestObject":${body}}`);
const nested = (depth: number) => `${'['.repeat(depth)}${']'.repeat(depth)}`;
const long = (length: number) => `"${'a'.repeat(length)}"`;
const KLOG = 'E0304 05:06:07.000000 1 a.go:1] ';
const spaces = gzipSync(Buffer.alloc(2 ** 24, ' \n'));
const bomb = Buffer.concat([gzipSync(text(events)), ...Array(256).fill(spaces)]);

it.each([
  ['a long record', () => text([conflict, withBody(long(2 * LIMITS.lineLength))]), /at line 2 is longer .* 32 MiB/],
  ['a deep record', () => text([conflict, withBody(nested(100_000))]), /at line 2 is nested deeper .* 256 levels/],
  ['a deep log record', () => `[{"level":"info","msg":${nested(100_000)}}]`, /at line 1 is nested deeper/],
  ['a gzip bomb', () => bomb, /unpacks to more than the limit/],
  ['a bomb within gzip', () => gzipSync(bomb), /unpacks to more than the limit/],
])('check refuses %s in one line that names the file', (_, content, message) => {
  const path = save('input', content());
  const {status: code, stderr} = check(path);
  expect(stderr).toMatch(message);
  expect([code, stderr.split('\n')]).toEqual([2, [expect.stringContaining(`error: ${path}: `), '']]);
});

it.each([
  // The message lies across the place where a long line is first cut into pieces.
  ['a long log line', () => `${KLOG}${'a '.repeat(2 ** 19 - 25)}secrets "login" already exists ${long(2 ** 22)}`],
])('check finds the 409 in %s that is within the limits', (_, content) => {
  const {counts} = JSON.parse(check(save('input', content()), '-ojson').stdout);
  expect(counts.conflicts + counts.alreadyExists).toBe(1);
});

it('a followed audit log goes on after records that are beyond the limits, and reports them', async () => {
  const [path, codes, lost] = [save('followed'), [] as unknown[], [] as number[]];
  const follower = await followAudit(path, {onWrite: ({code}) => codes.push(code), onUnreadable: (n) => lost.push(n)});
  appendFileSync(path, text([withBody(nested(1000)), withBody(long(LIMITS.lineLength)), conflict]));
  await follower.close();
  expect({codes, lost}).toEqual({codes: [409], lost: [1, 2]});
});

it('a followed file gives only the start of a line that is beyond the limit', async () => {
  const [path, lines] = [save('followed'), [] as unknown[]];
  const follower = await followFile(path, {what: 'log', onLine: ({length}, _, cut) => lines.push([length, cut])});
  appendFileSync(path, text(['a'.repeat(LIMITS.lineLength + 1), 'a'.repeat(LIMITS.lineLength)]));
  await follower.close();
  expect(lines).toEqual([true, false].map((cut) => [LIMITS.lineLength, cut]));
});

it('check judges what it has read when it is interrupted on an open pipe, and does not pass', async () => {
  const child = spawn(CHECK, ['-', '-ojson']);
  const output = child.stdout.toArray();
  // Far more than a pipe holds, so that the events have been read once it is written.
  await new Promise((resolve) => child.stdin.write(text(events) + ' \n'.repeat(2 ** 20), resolve));
  child.kill('SIGINT');
  const [code] = await once(child, 'close');
  const {counts} = JSON.parse((await output).join(''));
  expect([code, counts.conflicts]).toEqual([3, 3]);
});
