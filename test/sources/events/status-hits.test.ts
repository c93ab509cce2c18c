import {expect, it} from 'vitest';
import type {ObjectSeen} from '../../../src/history/entry.js';
import {conflictsIn} from '../../../src/sources/conflict-messages.js';
import {Retellings} from '../../../src/sources/events/retellings.js';
import {StatusHits} from '../../../src/sources/events/status-hits.js';

const message = 'secrets "a" already exists';

it('counts a message each time that it appears, but not one from before the run', () => {
  const statuses = new StatusHits();
  const take = (event: ObjectSeen['event'], status: object) => {
    const object = {apiVersion: 'v1', kind: 'Widget', metadata: {name: 'a', uid: '1'}, status};
    return statuses.take({type: 'object', event, resource: 'widgets', role: 'target', object}).length;
  };
  expect([
    take('listed', {message}),
    take('modified', {message, phase: 'Failed'}),
    take('modified', {}),
    take('modified', {lastError: message, conditions: [{message, lastTransitionTime: '1'}]}),
    take('modified', {conditions: [{message, lastTransitionTime: '2'}]}),
  ]).toEqual([0, 0, 0, 1, 0]);
});

it('counts a 409 once that is told in an Event and in a condition', () => {
  const [retellings, hit] = [new Retellings(), conflictsIn(message, 'events')[0]!];
  const tellings = [
    ['event', 0],
    ['condition', 10],
    ['event', 20],
    ['condition', 60_000],
  ] as const;
  expect(tellings.map(([teller, at]) => retellings.isNew(hit, teller, at))).toEqual([true, false, true, true]);
});
