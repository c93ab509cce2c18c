import {expect, test} from 'vitest';
import type {Write} from '../../../../src/model/write.js';
import type {Copy} from '../../../../src/run/stress/copies/copy.js';
import {mostTellingFirst} from '../../../../src/run/stress/scenarios/write-order.js';
import {updatesToSurvey} from '../../../../src/run/stress/survey/updates.js';
import {distinctWrites, workOf} from '../../../../src/run/stress/survey/writes.js';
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

test('each change to a named object is distinct, and of generated names only the first and last', () => {
  const nths = (write: Partial<Write>) => survey(write, write, write).map((known) => known.write.nth ?? 1);
  expect([nths({}), nths({name: 'x7'}), nths({noop: true})]).toEqual([
    [1, 2, 3],
    [1, 3],
    [1, 3],
  ]);
});

test('a delete that a create follows is the most telling write, and one that changes nothing the least', () => {
  const sets = {resource: 'statefulsets.apps'};
  const writes = survey(
    {noop: true},
    {resource: 'lens.example.com', subresource: 'status'},
    {resource: 'configmaps'},
    {...sets, verb: 'delete'},
    {...sets, verb: 'create', code: 201},
    {resource: 'lens.example.com', subresource: 'status'},
  );
  expect(mostTellingFirst(writes).map(({write}) => describeWrite(write, copyWith('one')))).toEqual([
    'delete of StatefulSet web',
    'patch of ConfigMap web',
    'create of StatefulSet web',
    'patch of the status of Lens web',
    'patch of Secret web',
    'patch of the status of Lens web (number 2)',
  ]);
});

test('an update is surveyed if it changes a new part of a child, and undone if it adds or removes one', () => {
  const change = (path: string, type = 'value') => [{objectKey: 'StatefulSet web', type, segments: path.split('.')}];
  const effects = {
    replicas: change('spec.replicas'),
    image: change('spec.template.spec.image'),
    command: change('spec.template.spec.command'),
    nothing: [],
    storage: change('spec.volumeClaimTemplates'),
    enabled: change('', 'missing'),
  };
  expect(updatesToSurvey(Object.keys(effects) as any, Object.values(effects) as any)).toEqual([
    ...['replicas', 'image', 'storage'].map((spec) => ({spec, goesBack: false})),
    {spec: 'enabled', goesBack: true},
  ]);
});

test('takes two steps for the same work unless they change a child a different number of times', () => {
  const known = (nth: number, more = {}, place = 'last') => ({
    write: {verb: 'patch', resource: 'a', nth, ...more},
    place,
  });
  const once = [known(1), known(1, {subresource: 'status'})];
  const isLike = (extra) => workOf([...once, extra]) === workOf(once as never);
  const repeats = [known(2, {subresource: 'status'}), known(2, {}, 'no-change'), known(11)];
  expect([...repeats, known(2)].map(isLike)).toEqual([true, true, true, false]);
});
