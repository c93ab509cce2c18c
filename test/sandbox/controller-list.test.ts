import {expect, test} from 'vitest';
import {coverageNotesFor, parseControllers, runs} from '../../src/sandbox/controller-list.js';
import {UserError} from '../../src/model/user-error.js';

test.each([
  ['*', true],
  ['*, -deployment', true],
  ['garbagecollector', true],
  ['garbage-collector-controller', true],
  ['garbagecollector,-garbagecollector', true],
  ['*,-garbage-collector-controller', false],
  ['-garbagecollector,*', false],
  ['deployment,pod-garbage-collector-controller', false],
  ['none', false],
])('with %j, garbage is collected: %s', (text, collects) => {
  const list = parseControllers(text);
  expect(runs(list, 'garbagecollector')).toBe(collects);
  expect(coverageNotesFor(list).some((limit) => limit.includes('Nothing collects garbage'))).toBe(!collects);
});

test.each(['', 'a,,b', 'none,job', 'Job', '-*', '-deployment'])('refuses %j', (text) => {
  expect(() => parseControllers(text)).toThrow(UserError);
});

test('the default has no limits', () => {
  expect(coverageNotesFor(parseControllers())).toEqual([]);
});
