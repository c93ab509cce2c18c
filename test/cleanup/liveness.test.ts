import {expect, it} from 'vitest';
import {livenessOf} from '../../src/cleanup/liveness.js';

const NOW = Date.parse('2030-01-01T12:00:00Z');
const ago = (minutes: number) => new Date(NOW - minutes * 60_000).toISOString();
const noLeases = {leases: [], reach: 'none' as const, covers: () => false};
const item = (created: number, written: number, manager: string): any => ({
  object: {metadata: {name: 'a', creationTimestamp: ago(created), managedFields: [{manager, time: ago(written)}]}},
});

it.each([
  ['all is over an hour old', 61, 61, 'kubectl-reconcile', 'over'],
  ['one object is newer', 59, 59, 'kubectl-reconcile', 'unknown'],
  ['the run has since written to one', 600, 1, 'kubectl-reconcile', 'unknown'],
  ['only a controller has', 600, 1, 'some-controller', 'over'],
])('with no process or Lease to go by, where %s', (_, created, written, manager, state) => {
  const items = [item(600, 600, 'kubectl-reconcile'), item(created, written, manager)];
  expect(livenessOf('bcdfg', items, noLeases, NOW).state).toBe(state);
});
