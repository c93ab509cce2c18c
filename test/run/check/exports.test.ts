import {describe, expect, it} from 'vitest';
import {stringify} from 'yaml';
import {runCheck} from '../../../src/run/check/check.js';
import {gke} from './cloud-exports.js';
import {POD, STORES} from './log-stores.js';
import {linesOf, pretty, samplePath, text, useFolder} from './saved-files.js';

const save = useFolder();
const check = (...files: string[]) => runCheck({paths: files.map((content, n) => save(`file-${n}`, content))});
const error = 'Operation cannot be fulfilled on configmaps "web": the object has been modified';
const times = Array.from({length: 120}, (_, n) => new Date(Date.UTC(2026, 2, 1, 10, n)).toISOString());
const period = {startedAt: Date.parse(times[0]!), endedAt: Date.parse(times.at(-1)!)};
const zap = (ts: string) =>
  JSON.stringify({level: 'error', ts, msg: 'failed', controller: 'web', namespace: 'shop', error});

describe.each(Object.entries(STORES))('%s', (_, wrap) => {
  it.each([
    ['JSON', zap, 'web'],
    ['text with no time', () => `level=error msg=${JSON.stringify(error)} namespace=shop`, POD],
  ])('gives each 409 of a log in %s', async (_format, lineAt, client) => {
    const report = await check(wrap(times.map((at) => ({at, line: lineAt(at)}))));
    expect(report.episodes).toMatchObject([{count: 120, client, object: {namespace: 'shop'}, ...period}]);
    expect(report.limits.join()).not.toContain('unreadable');
  });
});

describe('Events', () => {
  const [first, last] = [times[0], times.at(-1)];
  const about = {kind: 'Widget', name: 'web', namespace: 'shop'};
  const core = (count: number) => ({
    ...{kind: 'Event', metadata: {uid: '1', finalizers: ['a']}, involvedObject: about, message: error},
    ...{count, firstTimestamp: first, lastTimestamp: last, source: {component: 'web'}},
  });
  const series = {count: 130, lastObservedTime: last};

  it.each([
    ['a list in YAML', stringify({apiVersion: 'v1', items: [core(130)], kind: 'List'}, {indentSeq: false})],
    ['one in YAML', stringify(core(130), {indentSeq: false})],
    ['a watch, which repeats one as its count rises', text([core(100), core(130), core(130)].map(pretty))],
    ['a web page', pretty(core(130)).replaceAll(' ', '\u00a0')],
    ['a Markdown fence', `\`\`\`yaml\n${stringify(core(130))}\`\`\`\n`],
    ['events.k8s.io', pretty({regarding: about, note: error, eventTime: first, series, reportingController: 'web'})],
    ["a log store's export", STORES.logcli!([{at: last!, line: JSON.stringify(core(130))}])],
  ])('are read from %s', async (_, content) => {
    const report = await check(content);
    expect(report).toMatchObject({verdict: 'inconclusive', episodes: [{count: 130, client: 'web', ...period}]});
    expect(report.limits.join()).not.toContain('unreadable');
  });

  it('are read from a wide table', async () => {
    const row = `40s   Warning   Failed   widget/web               web   ${error}   2d3h   412   web.18a1`;
    expect((await check(text([row]))).episodes).toMatchObject([{count: 412, client: 'web', undated: true}]);
  });

  it('count each row of a table that has no counts', async () => {
    const rows = ['50m', '30m', '5s'].map((age) => `${age}   Warning   Failed   widget/web   ${error}`);
    expect((await check(text(rows))).counts.conflicts).toBe(3);
  });

  it('add only what the log has not shown', async () => {
    expect((await check(text(times.map(zap)), pretty(core(130)))).counts.conflicts).toBe(130);
  });
});

it('says so when an export is damaged', async () => {
  const whole = STORES["Loki's API, on one line"]!(times.map((at) => ({at, line: zap(at)})));
  expect((await check(whole.slice(0, -20))).limits.join()).toContain('has 409s in JSON that is damaged');
});

it('gives no time to a line that has none', async () => {
  const report = await check(text([error, error]));
  expect(report.episodes).toMatchObject([{count: 2, undated: true, startedAt: 0, endedAt: 0}]);
});

it("leaves out GKE's dry runs", async () => {
  const events = linesOf(samplePath('causes')).map((line) => JSON.parse(line));
  const entry = gke(events.find(({responseStatus}) => responseStatus?.reason === 'Conflict'));
  const reports = [
    await check(pretty([entry])),
    await check(pretty([{...entry, labels: {'command.gke.io/dryRun': 'All'}}])),
  ];
  expect(reports.map(({counts}) => counts.conflicts)).toEqual([1, 0]);
});

it('passes a controller log only on an audit log of its time, which shows its 409s', async () => {
  const audit = (at: string) =>
    JSON.stringify({
      ...{auditID: at, stage: 'ResponseComplete', verb: 'update', stageTimestamp: at},
      ...{objectRef: {resource: 'secrets', name: 'other'}, responseStatus: {code: 200}},
    });
  const calm = text(times.map((ts) => JSON.stringify({level: 'info', ts, msg: 'done'})));
  const verdictOf = async (log: string, ...at: string[]) => (await check(log, text(at.map(audit)))).verdict;
  expect(await verdictOf(calm, ...times)).toBe('pass');
  expect(await verdictOf(calm, times[5]!)).toBe('inconclusive');
  expect(await verdictOf(calm, '2026-02-01T10:00:00Z')).toBe('inconclusive');
  expect(await verdictOf(text(times.map(zap)), ...times)).toBe('inconclusive');
});
