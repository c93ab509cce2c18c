import {readFileSync} from 'node:fs';
import {expect, it} from 'vitest';
import {withReport} from '../stress/run-stress.js';
import {kubectl} from '../../support/control-plane.js';
import {FORMS, linesOf, samplePath, text, useFolder} from './saved-files.js';

const save = useFolder();
const lines = linesOf(samplePath('causes'));
const check = (args: string[], input?: string) => kubectl(['reconcile-check', ...args], {input});

it('reads stdin and a gzipped file together, and records them for another check', async () => {
  const [quota, record] = [save('quota.gz', FORMS.gzip!(linesOf(samplePath('quota')))), save('run.jsonl')];
  const {report} = withReport(await check(['-', quota, '-ojson', '--record', record], text(lines)));
  expect(report.counts).toMatchObject({conflicts: 46, alreadyExists: 2});
  expect(withReport(await check([record, '-ojson'])).report).toEqual(report);
});

it('fails a budget', async () => {
  const {code, stdout} = await check([save('wide.log', FORMS['UTF-16']!(lines)), '--max-conflicts', '2']);
  expect(stdout).toContain('3 Conflict, 2 AlreadyExists');
  expect(code).toBe(1);
});

const input = save('input.log', text(lines));
it.each([
  [[], /say what to check/],
  [['missing.log'], /missing\.log does not exist/],
  [[save('empty.log')], /nothing in .*empty\.log is recognisable\. Expected a recording/],
  [[save('pod.json', '{"kind": "Pod"}\n')], /nothing in .*pod\.json is recognisable/],
  [[save('new.jsonl', '{"format":"kubectl-reconcile-recording","version":2}\n')], /format version 2/],
  [[input, '--record', input], /would overwrite/],
  [[input, '--since', '2026-02-30T10:00:00Z'], /is not a time/],
  [[input, '--since', '1h', '--until', '2h'], /--since is later/],
])('refuses case %#', async (args, message) => {
  const {code, stdout, stderr} = await check(args);
  expect({code, stdout}).toEqual({code: 2, stdout: ''});
  expect(stderr).toMatch(message);
  expect(readFileSync(input, 'utf8')).toBe(text(lines));
});
