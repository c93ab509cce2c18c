import {join} from 'node:path';
import {expect, it} from 'vitest';
import {withReport} from '../run/stress/run-stress.js';
import {kubectl} from '../support/control-plane.js';

// Never record these again: each stands for the files that users have saved.
it('opens a recording of format version 1, whole', async () => {
  const file = join(import.meta.dirname, 'fixtures', 'version-1.jsonl.gz');
  const {code, report} = withReport(await kubectl(['reconcile-check', file, '-ojson']));
  expect(report).toMatchObject({
    reasons: [],
    counts: {changes: 84, conflicts: 7, provoked: {conflicts: 4, alreadyExists: 1}},
    scenarios: [
      {name: 'remove', trials: 1},
      {name: 'conflict', trials: 3, faults: {injected: 3, tookEffect: 3}},
    ],
    findings: [{rule: 'path-dependent', path: 'data.note', reproduced: {failed: 5, tries: 5}}],
  });
  expect(report.limits.join()).not.toContain('unreadable');
  expect(code).toBe(1);
});

it('does not blame a Conflict on the status for a difference in a child', async () => {
  const file = join(import.meta.dirname, 'fixtures', 'version-1.jsonl.gz');
  const {report} = withReport(await kubectl(['reconcile-check', file, '-ojson']));
  const onStatus = report.episodes.filter(({subresource}) => subresource === 'status');
  expect(onStatus.length).toBeGreaterThan(0);
  expect(onStatus.map(({outcome}) => outcome)).not.toContain('stuck');
});
