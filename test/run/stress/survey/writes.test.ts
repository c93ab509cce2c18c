import {expect, test} from 'vitest';
import type {Write} from '../../../../src/model/write.js';
import type {Copy} from '../../../../src/run/stress/copies/copy.js';
import {distinctWrites} from '../../../../src/run/stress/survey/writes.js';
import {describeWrite, isOutcome, selects} from '../../../../src/run/stress/faults/write-selector.js';

const copyWith = (token: string) =>
  ({naming: {aliases: {[`-${token}`]: ''}}, types: new Set([{resource: 'lens.example.com', kind: 'Lens'}])}) as Copy;
const fixedNames = new Set(['web']);
const survey = (...writes: Array<Partial<Write>>) =>
  distinctWrites(
    writes.map((write) => ({source: 'tap', resource: 'secrets', name: 'web-one', verb: 'patch', code: 200, ...write})),
    copyWith('one'),
    fixedNames,
  ).map((known) => ({...known, text: describeWrite(known.write, copyWith('one'))}));

test('the apply that creates is a create, and those after it are not', () => {
  const [create, patch] = survey({code: 201}, {});
  expect(create).toMatchObject({text: 'create of Secret web by apply', write: {creates: true}, canConflict: true});
  expect(patch).toMatchObject({text: 'patch of Secret web', canConflict: false});
  expect([201, 200, 409].map((code) => isOutcome(create!.write, code))).toEqual([true, false, false]);
  expect([201, 200, 409].map((code) => isOutcome(patch!.write, code))).toEqual([false, true, false]);
});

test("an update of the target itself is known again under another trial's name", () => {
  const [update] = survey({verb: 'update', sentVersion: '7'});
  expect(update).toMatchObject({text: 'update of Secret web', canConflict: true});
  const matches = (name: string) =>
    selects(update!.write, {verb: 'update', resource: 'secrets', name}, copyWith('two'), fixedNames);
  expect([matches('web-two'), matches('other-two')]).toEqual([true, false]);
});

test('a kind is named as the server names it', () => {
  const writes = survey({resource: 'lens.example.com'}, {resource: 'ingresses.networking.k8s.io', name: 'x7'});
  expect(writes.map(({text}) => text)).toEqual(['patch of Lens web', 'patch of an Ingress']);
});
