import {expect, test} from 'vitest';
import {drawResult, type CleanupResult} from '../../src/cleanup/result.js';

const account = (folders: CleanupResult['folders']): CleanupResult => ({
  schemaVersion: 1,
  runs: [],
  folders,
  unseen: {outsideNamespace: [], anywhere: []},
  forced: [],
});

test('what could not be removed takes one line for each cause', () => {
  const paths = ['a', 'b', 'c', 'd', 'e', 'f'];
  const planned = account(paths.map((path) => ({path, outcome: 'found'})));
  const result = account(
    paths.map((path) => ({path, outcome: 'failed', reason: path === 'f' ? 'busy' : 'lost: gone'})),
  );
  expect(drawResult(result, planned)).toEqual([
    'Could not remove a, b, c and 2 more: lost: gone',
    'Could not remove f: busy',
    'Removed 0 of 6 leftovers.',
  ]);
});
