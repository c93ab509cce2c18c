import {expect, it} from 'vitest';
import type {ObjectSeen} from '../../../src/model/entry.js';
import {DuplicateFilter} from '../../../src/sources/duplicate-filter.js';
import {StatusConflicts} from '../../../src/sources/events/status-conflicts.js';

const message = 'secrets "a" already exists';

it('counts a message each time that it appears, but not one from before the run', () => {
  const statuses = new StatusConflicts();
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

it('counts a 409 once that is reported in an Event and in a condition', () => {
  const duplicates = new DuplicateFilter(2000);
  const reports = [
    ['event', 0],
    ['condition', 10],
    ['event', 20],
    ['condition', 60_000],
  ] as const;
  expect(reports.map(([reporter, at]) => duplicates.isNew('web', reporter, at))).toEqual([true, false, true, true]);
});
