import {gzipSync} from 'node:zlib';
import fc from 'fast-check';
import {expect, it} from 'vitest';
import {factsOfPayload} from '../../src/tap/body.js';
import {LengthFraming, LineFraming, type Framing} from '../../src/tap/framing.js';
import {eventOfProtobuf, factsOfProtobuf, factsOfProtobufDelete, leaseFactsOfProtobuf} from '../../src/tap/protobuf.js';
import {routeOf} from '../../src/tap/route.js';
import {watchFormat} from '../../src/tap/watch-event.js';
import {WatchGate} from '../../src/tap/watch-gate.js';
import {INHERITED, mutated, runs} from './mutations.js';

const bytes = fc.uint8Array({maxLength: 40}).map((array) => Buffer.from(array));
const sizes = fc.array(fc.nat(12));

function chunksOf(whole: Buffer, cuts: number[]): Buffer[] {
  let at = 0;
  return [...cuts, whole.length].map((size) => whole.subarray(at, (at += size)));
}

function endsOf(framing: Framing, chunks: Buffer[]): number[] {
  let at = 0;
  return chunks.flatMap((chunk) => {
    const start = (at += chunk.length) - chunk.length;
    return framing.ends(chunk).map((end) => start + end);
  });
}

/** Messages with the low field numbers that are read, and damage at any depth. */
const {message} = fc.letrec<{message: Buffer; field: Buffer}>((tie) => ({
  message: fc.oneof(
    {maxDepth: 4},
    fc.oneof(bytes, fc.constantFrom(...['Status', 'Eviction', 'Lease'].map((kind) => Buffer.from(kind)))),
    {arbitrary: fc.array(tie('field'), {maxLength: 3}).map((fields) => Buffer.concat(fields)), weight: 4},
  ),
  field: fc
    .tuple(fc.constantFrom(1, 1, 2, 2, 4, 5, 13), tie('message'))
    .map(([number, inner]) =>
      Buffer.concat([Buffer.of(number * 8 + 2, 128 + (inner.length % 128), inner.length >> 7), inner]),
    ),
}));

it('reads any protobuf without throwing', () => {
  const property = fc.property(message, (inner) => {
    const body = Buffer.concat([Buffer.from('k8s\0'), inner]);
    for (const read of [factsOfProtobuf, factsOfProtobufDelete, leaseFactsOfProtobuf])
      expect(() => read(body)).not.toThrow();
    expect(() => eventOfProtobuf(inner)).not.toThrow();
  });
  fc.assert(property, runs(300));
});

it('gives only text as the facts of a damaged body', () => {
  const texts = mutated('{"metadata":{"name":"a","resourceVersion":"7"}}', 'x: &a {name: a}\nmetadata:\n  <<: *a\n');
  const property = fc.property(texts, fc.boolean(), (text, zipped) => {
    const headers = {'content-type': 'application/apply-patch+yaml', 'content-encoding': zipped ? 'gzip' : undefined};
    const {name = '', version = ''} = factsOfPayload({headers, body: zipped ? gzipSync(text) : Buffer.from(text)});
    expect([typeof name, typeof version]).toEqual(['string', 'string']);
  });
  fc.assert(property, runs(500));
});

it.each([
  ['lines', LineFraming, (event: Buffer) => Buffer.from(`${event.toString('hex')}\n`)],
  ['lengths', LengthFraming, (event: Buffer) => Buffer.concat([Buffer.of(0, 0, 0, event.length), event])],
])('finds the events of a watch by their %s wherever its chunks are cut', (_, Framing, frameOf) => {
  const property = fc.property(fc.array(bytes), sizes, (events, cuts) => {
    const frames = events.map(frameOf);
    const framing = new Framing();
    let end = 0;
    expect(endsOf(framing, chunksOf(Buffer.concat(frames), cuts))).toEqual(frames.map(({length}) => (end += length)));
    expect(framing.midFrame).toBe(false);
  });
  fc.assert(property, runs(200));
});

it.each(['json', 'vnd.kubernetes.protobuf', 'cbor'])(
  'passes a garbled %s watch untouched through a fault',
  async (type) => {
    const stream = fc.array(fc.oneof(bytes, fc.constantFrom(Buffer.from('{"object":7}\n'), Buffer.of(0, 0, 0, 9))));
    const property = fc.asyncProperty(stream, sizes, async (parts, cuts) => {
      const gate = new WatchGate(watchFormat(`application/${type}`), () => {});
      gate.set({delayMs: 0, held: true});
      for (const chunk of chunksOf(Buffer.concat(parts), cuts)) gate.write(chunk);
      gate.set({delayMs: 0, held: false});
      expect(Buffer.concat(await gate.end().toArray())).toEqual(Buffer.concat(parts));
    });
    await fc.assert(property, runs(100));
  },
);

it('takes a request for a write only of the verb that its method means', () => {
  const urls = mutated('/apis/apps/v1/namespaces/a/deployments/b/status?dryRun=All', '/api/v1/watch/pods/%61?watch=1');
  const property = fc.property(
    fc.constantFrom('GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD'),
    urls,
    (method, url) => {
      const verbs = {POST: ['create'], PUT: ['update'], PATCH: ['patch'], DELETE: ['delete', 'deletecollection']};
      expect([undefined, 'other', ...(verbs[method] ?? ['watch'])]).toContain(routeOf(method, url)?.verb);
    },
  );
  fc.assert(property, runs(1000));
});

it('reads back the names in a route', () => {
  const name = fc.oneof(fc.string({minLength: 1, unit: 'grapheme'}), fc.constantFrom(...INHERITED, 'watch', 'status'));
  const property = fc.property(name, name, (namespace, name) => {
    const url = `/apis/apps/v1/namespaces/${encodeURIComponent(namespace)}/deployments/${encodeURIComponent(name)}`;
    expect(routeOf('PUT', url)).toEqual({resource: 'deployments.apps', namespace, name, verb: 'update'});
  });
  fc.assert(property, runs(200));
});
