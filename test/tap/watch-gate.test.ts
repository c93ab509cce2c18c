import {buffer} from 'node:stream/consumers';
import fc from 'fast-check';
import {afterEach, expect, test, vi} from 'vitest';
import {StreamFaults, type StreamEffect} from '../../src/tap/stream-faults.js';
import {watchFormat} from '../../src/tap/watch-event.js';

const field = (number: number, ...parts: Array<Buffer | string>) => {
  const bytes = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from([number * 8 + 2, bytes.length]), bytes]);
};
const ENCODINGS = {
  'application/json': (type: string, uid: string, resourceVersion: string) =>
    Buffer.from(`${JSON.stringify({type, object: {metadata: {name: uid, uid, resourceVersion}}})}\n`),
  'application/vnd.kubernetes.protobuf;stream=watch': (type: string, uid: string, version: string) => {
    const object = field(2, field(1, field(1, uid), field(5, uid), field(6, version)));
    const event = Buffer.concat([field(1, type), field(2, field(1, 'k8s\0', object))]);
    return Buffer.concat([Buffer.from([0, 0, 0, event.length]), event]);
  },
};

afterEach(() => void vi.useRealTimers());

test.each(Object.entries(ENCODINGS))(
  'a hold from any byte to any byte of %s hides only superseded MODIFIED events',
  async (contentType, encode) => {
    const event = fc.tuple(
      fc.constantFrom('ADDED', 'MODIFIED', 'MODIFIED', 'MODIFIED', 'DELETED', 'BOOKMARK'),
      fc.constantFrom('a', 'b'),
    );
    const property = fc.asyncProperty(
      fc.array(event, {minLength: 1, maxLength: 20, size: 'max'}),
      fc.tuple(fc.nat(), fc.nat()),
      fc.integer({min: 1, max: 150}),
      async (events, cuts, size) => {
        let offset = 0;
        const frames = events.map(([type, uid], index) => {
          const bytes = encode(type, type === 'BOOKMARK' ? '' : uid, String(index));
          return {type, uid, bytes, start: offset, end: (offset += bytes.length)};
        });
        const all = Buffer.concat(frames.map(({bytes}) => bytes));
        const [from, to] = cuts.map((cut) => cut % (all.length + 1)).sort((a, b) => a - b) as [number, number];
        const faults = new StreamFaults();
        const effects: StreamEffect[] = [];
        faults.listen((effect) => effects.push(effect));
        const gate = faults.gate('pods', watchFormat(contentType));
        const output = buffer(gate);
        const feed = (part: Buffer) => {
          for (let at = 0; at < part.length; at += size) gate.write(part.subarray(at, at + size));
        };
        feed(all.subarray(0, from));
        const release = faults.add({resource: 'pods', held: true, delayMs: 0});
        feed(all.subarray(from, to));
        release();
        feed(all.subarray(to));
        gate.end();

        const held = frames.filter(({start, end, type}) => start >= from && end <= to && type !== 'BOOKMARK');
        const hidden = held
          .filter(({type}) => type === 'MODIFIED')
          .filter(({uid}, index, modified) => modified.slice(index + 1).some((later) => later.uid === uid));
        const kept = frames.filter((frame) => !hidden.includes(frame));
        expect((await output).toString('hex')).toBe(Buffer.concat(kept.map(({bytes}) => bytes)).toString('hex'));
        expect(effects.map(({effect}) => effect)).toEqual(
          held.map((frame) => (hidden.includes(frame) ? 'hidden' : 'delayed')),
        );
      },
    );
    await fc.assert(property, {seed: 1, numRuns: 200});
  },
);

test('each event, and the end, is late by the longest delay', () => {
  vi.useFakeTimers();
  const faults = new StreamFaults();
  faults.add({resource: 'pods', held: false, delayMs: 1000});
  faults.add({resource: 'pods', held: false, delayMs: 10});
  const gate = faults.gate('pods', watchFormat('application/json'));
  const after = (ms: number) => {
    vi.advanceTimersByTime(ms);
    return gate.read()?.toString();
  };
  gate.write('1\n');
  expect(after(400)).toBeUndefined();
  gate.write('2\n');
  expect([after(599), after(1), after(399), after(1)]).toEqual([undefined, '1\n', undefined, '2\n']);
  const ended = vi.fn();
  gate._flush(ended);
  after(999);
  expect(ended).not.toHaveBeenCalled();
  after(1);
  expect(ended).toHaveBeenCalledOnce();
});
