import {describe, expect, it} from 'vitest';
import type {Episode, Report} from '../../src/model/report.js';
import {drawReport} from '../../src/report/terminal.js';
import {report} from './blank-report.js';

const quota = {resource: 'resourcequotas', namespace: 'shop', name: 'pods'};
const episode = (fields: Partial<Episode> = {}): Episode => ({
  ...{client: 'maker', object: quota, reason: 'Conflict', count: 9, startedAt: 0, endedAt: 1, evidence: [1]},
  ...{cause: 'quota', certainty: 'known', outcome: 'recovered', summary: 'It was retried.', ...fields},
});
const draw = (fields: Partial<Report> = {}) =>
  drawReport(
    report({
      counts: {changes: 1, bursts: 0, gaps: 0, conflicts: 9, alreadyExists: 0},
      sources: [{name: 'audit', coverage: 'exact'}],
      episodes: [episode()],
      contended: [{object: quota, conflicts: 9, alreadyExists: 0, writers: [{client: 'counter', writes: 4}]}],
      writers: [{client: 'maker', writes: 20, rejected: 9}],
      ...fields,
    }),
  );

describe('409s in the text report', () => {
  it('come as episodes, contended objects and writers', () => {
    const text = draw();
    expect(text).toContain('  recovered  resourcequotas pods: 9 Conflict, quota\n    It was retried.');
    expect(text).toContain('  - resourcequotas pods: 9 Conflict; written by counter ×4');
    expect(text).toContain('  - maker: 20 writes, 9 got a 409');
    expect(text).not.toContain('at least');
  });

  it('mark a cause that is only inferred, and name namespaces where they differ', () => {
    const other = episode({object: {...quota, namespace: 'lab'}, cause: 'stale-cache', certainty: 'inferred'});
    expect(draw({episodes: [episode(), other]})).toMatch(/shop\/pods[^]*lab\/pods: 9 Conflict, likely stale-cache/);
  });

  it('are folded after the first few episodes', () => {
    const episodes = [...Array.from({length: 6}, () => episode({outcome: 'stuck'})), episode({cause: 'stale-cache'})];
    const text = draw({episodes});
    expect(text.match(/It was retried/g)).toHaveLength(4);
    expect(text).toContain('and 3 more episodes: 2 quota (stuck), 1 stale-cache (recovered)');
  });

  it('are only counted in a stress run that passed', () => {
    expect(draw({command: 'stress'})).toContain('Episodes of 409s: 1 quota (recovered)\n\nPASS');
    expect(draw({command: 'stress', verdict: 'fail'})).toContain('It was retried.');
  });

  it('read "at least" when no exact source worked', () => {
    const text = draw({
      sources: [
        {name: 'audit', coverage: 'exact', unavailable: 'it logged no write'},
        {name: 'logs', coverage: 'lower-bound'},
      ],
    });
    expect(text).toContain('409s: at least 9 Conflict, 0 AlreadyExists (logs: lower-bound)');
    expect(text).toContain('pods: at least 9 Conflict, quota');
    expect(text).toContain('pods: at least 9 Conflict; written by');
  });

  it('keep metrics apart from the counts', () => {
    const metrics = [{resource: 'pods', subresource: 'status', verb: 'PUT', count: 70}];
    const text = drawReport(report({metrics, sources: [{name: 'metrics', coverage: 'aggregate'}]}));
    expect(text).toMatch(/409s: not observable[^]*\n\nCluster-wide 409s.*\n {2}- PUT pods\/status: 70/);
  });

  it('point to other files when the checked ones show none', () => {
    expect(drawReport(report({command: 'check'}))).toMatch(/not observable in these files.*add an audit log/);
  });

  it('fit 80 columns, with no control characters', () => {
    const long = 'it said \x1b[2J\r\n so '.repeat(20);
    const object = {...quota, name: long};
    const text = draw({
      episodes: Array.from({length: 9}, () => episode({object, subresource: long, summary: long})),
      contended: [{object, conflicts: 1, alreadyExists: 1, writers: [{client: long, writes: 1}]}],
      writers: [{client: long, writes: 1, rejected: 1}],
      metrics: [{resource: long, verb: long, count: 1}],
    });
    for (const line of text.split('\n')) expect(line).toMatch(/^\P{Cc}{0,80}$/u);
  });
});
