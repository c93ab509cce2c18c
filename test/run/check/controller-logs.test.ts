import {expect, it} from 'vitest';
import {runCheck} from '../../../src/run/check/check.js';
import {FORMS, text, useFolder} from './saved-files.js';

const save = useFolder();
const error = 'Operation cannot be fulfilled on configmaps "web": the object has been modified; please try again';
const line = (second: number, fields: object) =>
  JSON.stringify({level: 'info', ts: `2026-03-01T10:00:0${second}Z`, msg: 'working', ...fields});
const failure = (second: number) => line(second, {level: 'error', namespace: 'shop', error});
const lines = [line(0, {}), failure(1), failure(2), failure(2), line(3, {}), failure(4), line(9, {})];

it.each(Object.entries({plain: text, ...FORMS}))('reads a log saved with %s, true repeats and all', async (_, form) => {
  const report = await runCheck({paths: [save('log', form(lines))]});
  expect(report.counts.conflicts).toBe(4);
  expect(report.sources).toMatchObject([{name: 'logs', coverage: 'lower-bound'}]);
  expect(report.durationMs).toBe(9000);
  expect(report.limits.join()).not.toContain('unreadable');
});

it('counts the lines that rotated files share once', async () => {
  const paths = [save('log', text(lines.slice(1))), save('log.1', text(lines.slice(0, 5)))];
  expect((await runCheck({paths})).counts.conflicts).toBe(4);
});
