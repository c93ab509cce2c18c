import {appendFileSync, mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {afterAll, describe, expect, it} from 'vitest';
import type {Entry} from '../../src/history/entry.js';
import {readRecording, startRecording} from '../../src/history/recording.js';

const folder = mkdtempSync(join(tmpdir(), 'recording-'));
const path = join(folder, 'run.jsonl');
afterAll(() => rmSync(folder, {recursive: true}));

const entries: Entry[] = [
  {seq: 1, at: 10, type: 'limit', message: 'two\nlines\u2028é'},
  {seq: 2, at: 20, type: 'end', reason: 'finished'},
];

function record() {
  const recorder = startRecording(path);
  for (const entry of entries) recorder.write(entry);
  recorder.close();
}

async function read(file = path) {
  const all: unknown[] = [];
  for await (const entry of readRecording(file)) all.push(entry);
  return all;
}

describe('a recording', () => {
  it('reads back as written, up to a cut', async () => {
    record();
    expect(await read()).toEqual(entries);
    appendFileSync(path, '{"seq":3,"a');
    expect(await read()).toEqual(entries);
  });

  it('is refused if a line in the middle is damaged', async () => {
    record();
    appendFileSync(path, `oops\n${JSON.stringify(entries[0])}\n`);
    await expect(read()).rejects.toThrow('line 4 is not an entry');
  });

  it.each([
    ['', 'is not a recording'],
    ['{"kind":"Event"}\n', 'is not a recording'],
    ['{"format":"kubectl-reconcile-recording","version":2}\n', 'format version 2'],
  ])('is refused if it holds %j', async (text, message) => {
    writeFileSync(path, text);
    await expect(read()).rejects.toThrow(message);
  });

  it('names a path that cannot be used', async () => {
    const missing = join(folder, 'no', 'run.jsonl');
    expect(() => startRecording(missing)).toThrow(`cannot write the recording ${missing}`);
    await expect(read(missing)).rejects.toThrow(`cannot read ${missing}`);
  });
});
