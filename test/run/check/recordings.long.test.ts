import {beforeAll, describe, expect, it} from 'vitest';
import {runCheck} from '../../../src/run/check/check.js';
import type {Report} from '../../../src/model/report.js';
import {expectValid} from '../../report/files/read-back.js';
import {withReport} from '../stress/run-stress.js';
import {kubectl, useControlPlane} from '../../support/control-plane.js';
import {controllerCommand, installWidgets, manifest} from '../../support/controllers.js';
import {FORMS, linesOf, samplePath, text, useFolder} from './saved-files.js';

const save = useFolder();
const plane = useControlPlane({prepare: installWidgets});
const replay = async (path: string) => withReport(await kubectl(['reconcile-check', path, '-ojson']));
const live = async (args: string[], record: string, controller: string) =>
  withReport(
    await plane.kubectl([...args, '-ojson', '--record', record, '--', ...(await controllerCommand(controller))]),
  );

describe("a watch's recording", () => {
  const path = save('watch.jsonl');
  let report: Report;
  let lines: string[];
  beforeAll(async () => {
    const namespace = await plane.namespace();
    await plane.kubectl(['apply', '-n', namespace, '-f', manifest('sample.yaml')]);
    ({report} = await live(['reconcile-watch', 'widget/sample', '-n', namespace, '--for', '6s'], path, 'field-fight'));
    await plane.kubectl(['delete', '-n', namespace, 'widget/sample']);
    lines = linesOf(path);
  });
  const check = (content: string | Buffer) => runCheck({paths: [save('copy', content)]});

  it('gives the report of the live run', async () => {
    expect(report.findings).toContainEqual(expect.objectContaining({rule: 'field-fight'}));
    expectValid(report);
    expect(await replay(path)).toMatchObject({code: 1, report});
  });

  it.each(Object.entries(FORMS))('gives it with %s too', async (_, form) => {
    expect(await check(form(lines))).toMatchObject(report);
  });

  it('obeys flags over its own settings', async () => {
    const {findings} = await runCheck({paths: [path], settings: {policy: {allow: ['field-fight']}}});
    expect(findings).toContainEqual(expect.objectContaining({rule: 'field-fight', allowed: true}));
  });

  it('says if it was cut off or has lost entries', async () => {
    const cut = await check(text(lines.slice(0, -1)));
    expect(cut.limits.join()).toContain('was cut off');
    expect(cut.reasons.join()).toContain('stops before the run ended');
    expect((await check(text(lines.toSpliced(5, 1)))).reasons.join()).toContain('lacks some entries, from entry 5');
  });

  it('merges with another of the same objects, and with an audit log', async () => {
    const twin = save('twin', text(lines).replace('"subject":"widget/sample"', '"subject":"widgets"'));
    expect((await runCheck({paths: [path, twin]})).counts).toEqual(report.counts);
    const mixed = await runCheck({paths: [path, samplePath('quota')]});
    expect(mixed.counts.conflicts).toBe(report.counts.conflicts! + 43);
    expect(mixed.verdict).toBe('fail');
  });

  it('is not judged by time that only other evidence covers', async () => {
    const [header, ...entries] = lines.map((line) => JSON.parse(line));
    const start = entries.slice(0, entries.findIndex(({type}) => type === 'object') + 1);
    const end = {seq: start.length + 1, at: start.at(-1).at, type: 'end', reason: 'finished'};
    const later = {auditID: 'a', stage: 'ResponseComplete', verb: 'get', stageTimestamp: new Date(end.at + 3_600_000)};
    const brief = save('brief', text([header, ...start, end].map((entry) => JSON.stringify(entry))));
    const mixed = await runCheck({paths: [brief, save('later', JSON.stringify(later))]});
    expect(mixed).toMatchObject({verdict: 'inconclusive', findings: []});
  });

  it('does not pass when a filter hides its fault', async () => {
    const endedAt = JSON.parse(lines.at(-1)!).at;
    for (const filter of [{namespace: 'other'}, {since: endedAt}, {until: endedAt - report.durationMs + 1}]) {
      expect((await runCheck({paths: [path], filter})).verdict).toBe('inconclusive');
    }
    expect((await runCheck({paths: [path], filter: {kinds: ['cm']}})).verdict).toBe('fail');
  });
});

it("gives the live report from a stress run's recording, and keeps two such runs apart", async () => {
  const path = save('stress.jsonl');
  const flags = '--vary spec.size=3,5 --scenario metadata --seed 1 --yes'.split(' ');
  const args = ['reconcile-stress', '-f', manifest('sample-with-secret.yaml'), ...flags];
  const {report} = await live(args, path, 'copies-input-version');
  expect(report.findings).toMatchObject([{rule: 'metadata-rollout'}]);
  expectValid(report);
  expect(await replay(path)).toMatchObject({code: 1, report});

  const other = text(linesOf(path))
    .replace(/(?<="(?:at|startedAt)":)\d+/g, (at) => String(Number(at) + 2000))
    .replace(/[\da-f]{8}(?=(?:-[\da-f]{4}){3}-)/g, (start) => [...start].reverse().join(''));
  const both = await runCheck({paths: [path, save('other.jsonl', other)]});
  expect(both.findings.filter(({severity}) => severity === 'error')).toMatchObject([{rule: 'metadata-rollout'}]);
  expect(both.scenarios[0]!.trials).toBe(2 * report.scenarios[0]!.trials);
});
