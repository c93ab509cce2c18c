import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {afterAll, describe, expect, it} from 'vitest';
import type {Entry} from '../../src/model/entry.js';
import {startRecording} from '../../src/files/recording.js';
import {kubectl} from '../support/control-plane.js';
import {readJsonLines} from '../run/watch/start-watch.js';

const folder = mkdtempSync(join(tmpdir(), 'recording-'));
const path = join(folder, 'run.jsonl');
afterAll(() => rmSync(folder, {recursive: true}));

const entries: Entry[] = [
  {seq: 1, at: 10, type: 'limit', message: 'two\nlines\u2028é'},
  {seq: 2, at: 20, type: 'end', reason: 'finished'},
];

describe('a recording', () => {
  it('is a header, then one entry a line', () => {
    const recorder = startRecording(path);
    for (const entry of entries) recorder.write(entry);
    recorder.close();
    expect(readJsonLines(path)).toEqual([{format: 'kubectl-reconcile-recording', version: 1}, ...entries]);
  });

  it('is refused if its format version is newer', async () => {
    writeFileSync(path, '{"format":"kubectl-reconcile-recording","version":2}\n');
    const {code, stderr} = await kubectl(['reconcile-check', path]);
    expect(stderr).toContain('format version 2');
    expect(code).toBe(2);
  });

  it('names a path that cannot be written', () => {
    const missing = join(folder, 'no', 'run.jsonl');
    expect(() => startRecording(missing)).toThrow(`cannot write the recording ${missing}`);
  });
});
