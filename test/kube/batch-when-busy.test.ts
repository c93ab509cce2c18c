import {PassThrough} from 'node:stream';
import {setImmediate as nextTurn} from 'node:timers/promises';
import {expect, it} from 'vitest';
import {batchWhenBusy} from '../../src/kube/batch-when-busy.js';

it.each([
  [2, true],
  [20, false],
])('gives every chunk in order when they are %i ms apart, and pauses: %s', async (gapMs, pauses) => {
  const stream = new PassThrough({objectMode: true});
  const taken: number[] = [];
  let paused = false;
  stream.on('data', (chunk: number) => taken.push(chunk)).on('pause', () => (paused = true));
  batchWhenBusy(stream, () => taken.length * gapMs);
  const sent = Array.from({length: 1200}, (_, index) => index);
  for (const chunk of sent) await nextTurn(stream.write(chunk));
  await new Promise((resolve) => stream.end().on('end', resolve));
  expect([taken, paused]).toEqual([sent, pauses]);
});
