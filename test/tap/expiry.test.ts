import {buffer} from 'node:stream/consumers';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {StreamFaults} from '../../src/tap/stream-faults.js';
import {watchFormat} from '../../src/tap/watch-event.js';

const line = (type: string, uid: string, version: number) =>
  `${JSON.stringify({type, object: {metadata: {name: uid, uid, resourceVersion: String(version)}}})}\n`;
const eventsIn = (bytes: Buffer) =>
  String(bytes)
    .split('\n')
    .filter(Boolean)
    .map((text) => JSON.parse(text))
    .map(({type, object}) => `${type} ${object.code ?? object.metadata.resourceVersion}`);
const open = (faults: StreamFaults, from?: string, type = 'application/json') =>
  faults.gate('pods', watchFormat(type), undefined, from);

function holding() {
  const faults = new StreamFaults();
  return {faults, release: faults.add({resource: 'pods', delayMs: 0, held: true})};
}

test('from any byte to any byte, the client gets whole events in order, then a 410, and no whole life is lost', async () => {
  const event = fc.tuple(fc.constantFrom('ADDED', 'MODIFIED', 'DELETED'), fc.constantFrom('a', 'b', 'c'));
  const property = fc.asyncProperty(fc.array(event, {minLength: 1}), fc.nat(), fc.nat(), async (events, one, other) => {
    const all = Buffer.from(events.map(([type, uid], index) => line(type, uid, index + 1)).join(''));
    const [from = 0, to = 0] = [one, other].map((cut) => cut % (all.length + 1)).sort((a, b) => a - b);
    const faults = new StreamFaults();
    const gate = open(faults);
    const received = buffer(gate);
    gate.write(all.subarray(0, from));
    const release = faults.add({resource: 'pods', delayMs: 0, held: true});
    gate.write(all.subarray(from, to));
    const {watches} = faults.expire('pods');
    release();
    gate.end(all.subarray(to));

    const [got, sent] = [eventsIn(await received), eventsIn(all)];
    if (watches.ended === 0) {
      const keptBy = (text: string) => !text.startsWith('MODIFIED');
      return void expect(got.filter(keptBy)).toEqual(sent.filter(keptBy));
    }
    expect(got).toEqual([...sent.slice(0, got.length - 1), 'ERROR 410']);
    const lost = events.slice(got.length - 1, String(all.subarray(0, to)).split('\n').length - 1);
    expect(lost.length).toBeGreaterThan(0);
    for (const [index, [type, uid]] of lost.entries())
      if (type === 'ADDED') expect(lost.slice(index)).not.toContainEqual(['DELETED', uid]);
  });
  await fc.assert(property, {seed: 1, numRuns: 300});
});

test('a watch that resumes from before the lost events gets a 410 too, until the fault ends', async () => {
  const {faults, release} = holding();
  open(faults).write(line('MODIFIED', 'a', 9) + line('MODIFIED', 'a', 10));
  const {watches, end} = faults.expire('pods');
  release();
  const resume = async (from?: string) => eventsIn(await buffer(open(faults, from).end(line('MODIFIED', 'a', 11))));
  expect([await resume('9'), watches.reopened]).toEqual([['ERROR 410'], 0]);
  expect([await resume('10'), await resume(), watches.reopened]).toEqual([['MODIFIED 11'], ['MODIFIED 11'], 2]);
  end();
  expect(await resume('9')).toEqual(['MODIFIED 11']);
  expect(faults.expire('pods').watches).toMatchObject({earlier: 1, ended: 0});
});

test('a watch that the server has ended meanwhile still gets its 410', async () => {
  const {faults} = holding();
  const gate = open(faults).end(line('MODIFIED', 'a', 1));
  await new Promise(setImmediate);
  faults.expire('pods');
  expect(eventsIn(await buffer(gate))).toEqual(['ERROR 410']);
});

test('a watch in an unknown encoding loses nothing', async () => {
  const {faults, release} = holding();
  const gate = open(faults, undefined, 'application/cbor-seq').end('bytes');
  expect(faults.expire('pods').watches.ended).toBe(0);
  release();
  expect(String(await buffer(gate))).toBe('bytes');
});
