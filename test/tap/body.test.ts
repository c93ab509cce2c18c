import fc from 'fast-check';
import {expect, test} from 'vitest';
import {factsOfPayload} from '../../src/tap/body.js';
import {factsOfProtobuf, factsOfProtobufDelete} from '../../src/tap/protobuf.js';

const varint = (value: number): number[] => (value < 128 ? [value] : [(value % 128) + 128, ...varint(value >> 7)]);

function field(number: number, ...parts: Array<string | Buffer>) {
  const bytes = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from([...varint(number * 8 + 2), ...varint(bytes.length)]), bytes]);
}

const envelope = (kind: string, ...object: Buffer[]) =>
  Buffer.concat([Buffer.from('k8s\0'), field(1, field(2, kind)), field(2, ...object)]);

test('protobuf and JSON give the same facts', () => {
  const word = fc.string({unit: 'grapheme', maxLength: 200});
  const generation = Buffer.of(7 * 8, 0xff, 0x01);
  fc.assert(
    fc.property(word, word, word, fc.array(word), (name, generateName, resourceVersion, uids) => {
      const owners = uids.map((uid) => field(13, field(4, uid)));
      const body = envelope(
        'Pod',
        field(1, field(1, name), field(2, generateName), field(6, resourceVersion), generation, ...owners),
      );
      const metadata = {name, generateName, resourceVersion, ownerReferences: uids.map((uid) => ({uid}))};
      expect(factsOfProtobuf(body)).toEqual(
        factsOfPayload({headers: {}, body: Buffer.from(JSON.stringify({metadata}))}),
      );
    }),
    {seed: 1},
  );
});

test('broken protobuf never throws', () => {
  fc.assert(
    fc.property(fc.uint8Array({maxLength: 60}), (bytes) => {
      expect(() => factsOfProtobuf(envelope('Pod', field(1, Buffer.from(bytes))))).not.toThrow();
    }),
    {seed: 1, numRuns: 500},
  );
});

test('protobuf fields of every fixed size are skipped, and those before a damaged one are kept', () => {
  const fixed64 = Buffer.of(7 * 8 + 1, ...Array(8).fill(0x0a));
  const fixed32 = Buffer.of(8 * 8 + 5, ...Array(4).fill(0x0a));
  const cutOff = field(6, '12345').subarray(0, -1);
  const {name, version} = factsOfProtobuf(envelope('Pod', field(1, fixed64, fixed32, field(1, 'web'), cutOff)));
  expect([name, version]).toEqual(['web', undefined]);
});

test("a protobuf eviction's precondition and dry run are read", () => {
  const body = envelope('Eviction', field(2, field(2, field(2, '7')), field(5, 'All')));
  expect(factsOfProtobufDelete(body)).toEqual({version: '7', dryRun: true});
});

test.each([
  [
    'apply-patch+yaml',
    'metadata:\n  resourceVersion: "7"\n  ownerReferences:\n  - uid: a\n',
    {version: '7', owners: ['a']},
  ],
  ['json-patch+json', '[{"op":"test","path":"/metadata/resourceVersion","value":"7"}]', {version: '7'}],
  ['strategic-merge-patch+json', '{"metadata":{"ownerReferences":[{"$patch":"delete","uid":"a"}]}}', {}],
  ['json', '{"metadata":', {}],
])('%s %j', (type, text, facts) => {
  const {version, owners} = factsOfPayload({headers: {'content-type': `application/${type}`}, body: Buffer.from(text)});
  expect({version, owners}).toEqual(facts);
});
