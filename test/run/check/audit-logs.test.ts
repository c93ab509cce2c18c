import {dirname} from 'node:path';
import {gzipSync} from 'node:zlib';
import {describe, expect, it} from 'vitest';
import {runCheck} from '../../../src/run/check/check.js';
import type {FilterOptions} from '../../../src/run/check/filter.js';
import type {Report} from '../../../src/model/report.js';
import {EXPORTS} from './cloud-exports.js';
import {FORMS, linesOf, pretty, samplePath, text, useFolder, withStamps} from './saved-files.js';

const save = useFolder();
const check = (content: string | Buffer) => runCheck({paths: [save('audit', content)]});
const gist = ({counts, episodes, findings, verdict, limits}: Report) => ({counts, episodes, findings, verdict, limits});
const causesOf = ({episodes}: Report) => [...new Set(episodes.map(({cause}) => cause))].sort();

describe.each([
  ['causes', 3, 2, ['being-deleted', 'field-ownership', 'stale-cache', 'uid-changed']],
  ['quota', 43, 0, ['quota']],
])('the %s sample', async (name, conflicts, alreadyExists, causes) => {
  const lines = linesOf(samplePath(name));
  const clean = await runCheck({paths: [samplePath(name)]});

  it('has its 409s counted and explained', () => {
    expect(clean.counts).toMatchObject({conflicts, alreadyExists});
    expect(causesOf(clean)).toEqual(expect.arrayContaining(causes));
    expect(causesOf(clean)).not.toContain('unknown');
    expect(clean.episodes.reduce((sum, {count}) => sum + count, 0)).toBe(conflicts + alreadyExists);
  });

  it.each(Object.entries({...FORMS, 'pretty JSON with prefixes': withStamps}))(
    'is the same with %s',
    async (_, form) => {
      expect(gist(await check(form(lines)))).toEqual(gist(clean));
    },
  );

  it.each(Object.entries(EXPORTS))('gives the same 409s as %s', async (_, reshape) => {
    const report = await check(reshape(lines.map((line) => JSON.parse(line))));
    expect(report.counts).toMatchObject({conflicts, alreadyExists});
    expect(causesOf(report)).toEqual(expect.arrayContaining(causes));
    expect(causesOf(report)).not.toContain('unknown');
    expect(report.limits).toEqual(clean.limits);
  });

  it('is the same as a folder of overlapping rotated files', async () => {
    save(`${name}/old/audit.log.1.gz`, gzipSync(text(lines.slice(0, -5))));
    const folder = dirname(save(`${name}/audit.log`, text(lines.slice(10))));
    const report = await runCheck({paths: [folder]});
    expect(report.counts).toEqual(clean.counts);
    expect(report.episodes.map(({summary}) => summary)).toEqual(clean.episodes.map(({summary}) => summary));
    save(`${name}/notes.txt`, 'ask about the quota\n');
    expect((await runCheck({paths: [folder]})).limits.join()).toMatch(/Skipped.*notes\.txt/);
  });
});

describe('a damaged log', () => {
  const lines = linesOf(samplePath('causes'));

  it('loses only its damaged lines, and says where they are', async () => {
    const cuts = [lines[0]!.slice(0, 90), lines[0]!.slice(0, lines[0]!.indexOf('"system:auth')), 'oops', '{"a":1}'];
    const report = await check(text([...lines.slice(0, 2), ...cuts, ...lines.slice(2), lines[0]!.slice(0, 300)]));
    expect(report.counts).toEqual((await check(text(lines))).counts);
    expect(report.limits.join()).toContain('5 unreadable lines, the first at line 3');
  });

  it('says so if an array is cut off', async () => {
    const whole = pretty(lines.map((line) => JSON.parse(line)));
    expect((await check(whole.slice(0, -1))).limits.join()).toContain('1 unreadable line');
  });

  it('cannot pass if its gzip is cut off', async () => {
    const report = await check(gzipSync(text(linesOf(samplePath('quota')))).subarray(0, -200));
    expect(report.reasons.join()).toContain('damaged gzip');
  });
});

describe('filters', () => {
  const paths = [samplePath('causes'), samplePath('quota')];
  const lastCause = Date.parse(JSON.parse(linesOf(paths[0]!).at(-1)!).stageTimestamp);

  it.each<[FilterOptions, number, number]>([
    [{namespace: 'shop'}, 3, 2],
    [{kinds: ['ResourceQuota']}, 43, 0],
    [{kinds: ['po']}, 9, 0],
    [{kinds: ['configmap', 'deployments.apps']}, 3, 2],
    [{name: 'pod-quota'}, 43, 0],
    [{name: 'held'}, 0, 1],
    [{client: 'kcm'}, 15, 0],
    [{since: lastCause - 60_000}, 3, 2],
    [{until: lastCause - 60_000}, 43, 0],
  ])('%j', async (filter, conflicts, alreadyExists) => {
    const report = await runCheck({paths, filter});
    expect(report.counts).toMatchObject({conflicts, alreadyExists});
    for (const {object, winner} of report.episodes) if (object.name === 'pod-quota') expect(winner).toBeDefined();
  });

  it.each([{namespace: 'shpo'}, {client: 'nobody'}, {kinds: ['pods.apps']}])(
    '%j matches nothing, which is no pass',
    async (filter) => {
      const {verdict, reasons} = await runCheck({paths, filter});
      expect(verdict).toBe('inconclusive');
      expect(reasons.join()).toContain('matches the filters');
    },
  );
});
