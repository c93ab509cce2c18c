// Inputs written for this project, each after a kind of log that is seen in public bug reports.
import {join} from 'node:path';
import {describe, expect, it} from 'vitest';
import type {Report} from '../../../src/model/report.js';
import {kubectl} from '../../support/control-plane.js';

const cwd = join(import.meta.dirname, 'fixtures', 'reported');
const at = (time: string) => Date.parse(`2026-11-03T${time}:00Z`);

async function check(...args: string[]) {
  const {code, stdout} = await kubectl(['reconcile-check', '-ojson', ...args], {cwd});
  return {code, ...(JSON.parse(stdout) as Report)};
}

const pear = (namespace: string, count: number, more: object = {}) => ({
  ...{object: {namespace, name: 'pear'}, reason: 'Conflict', count},
  ...more,
});
const kiln = {client: 'kiln'};
const reporter = {client: 'kiln-controller'};
const anHour = {...reporter, startedAt: at('09:00'), endedAt: at('10:00')};
const sevenMinutes = [pear('orchard', 7, {...kiln, startedAt: at('09:00'), endedAt: at('09:06')})];
const by = (count: number, ...clients: unknown[]) => clients.map((client) => pear('orchard', count, {client}));

describe.concurrent('a log as people have it', () => {
  it.each([
    ['events-table.txt', 419, [pear('orchard', 412), pear('meadow', 7)]],
    ['events-describe.txt', 7, [pear('orchard', 7, reporter)]],
    ['events-list.json', 419, [pear('orchard', 412, anHour), pear('meadow', 7, anHour)]],
    ['klogr-quoted-keys.log', 3, [pear('meadow', 2, {client: 'glaze'}), pear('orchard', 1, kiln)]],
    ['klogr-quoted-keys.log -n orchard', 1, [pear('orchard', 1, kiln)]],
    ['zerolog-console.log', 2, [pear('orchard', 1), pear('meadow', 1)]],
    [
      'controller-names.log',
      3,
      by(1, 'kiln', 'example.com.pkg.glaze.Reconciler', 'managed/pottery.example.com/v1beta1, kind=kiln'),
    ],
    ['two-pods-prefix.log', 4, by(2, 'kiln-operator-7c9d8-xki1z', 'glaze-operator-7c9d8-xgl1z')],
    ['told-twice-logrus.log', 2, [pear('orchard', 2)]],
    [
      'audit-event.yaml',
      1,
      [{...kiln, count: 1, object: {resource: 'configmaps', namespace: 'orchard', name: 'pear'}}],
    ],
    [
      'export-gke-containers.json',
      2,
      [pear('orchard', 1, {...kiln, startedAt: at('09:01')}), pear('meadow', 1, {...kiln, startedAt: at('09:00')})],
    ],
    ['export-loki.json', 7, sevenMinutes],
    ['export-cloudwatch.json', 7, sevenMinutes],
    ['export-fluentbit.jsonl', 2, [pear('orchard', 2, kiln)]],
    ['export-azure.json', 2, [pear('orchard', 2, {...kiln, startedAt: at('09:00')})]],
  ])('%s has %i Conflicts', async (line, conflicts, episodes) => {
    const report = await check(...line.split(' '));
    expect(report).toMatchObject({counts: {conflicts, alreadyExists: 0}, episodes});
    expect(report.limits.join()).not.toContain('unreadable');
  });

  it('counts 409s on a name that was redacted', async () => {
    const {episodes} = await check('redacted-name.log');
    expect(episodes.map(({count, object}) => [count, object])).toEqual([
      [3, {resource: 'kilns.pottery.example.com', namespace: 'orchard'}],
    ]);
  });

  it('leads with the write that is stuck, and says that the others stopped', async () => {
    const [first, ...others] = (await check('stuck-among-noise.log')).episodes;
    expect(first).toMatchObject({reason: 'AlreadyExists', count: 27, outcome: 'stuck', stillGoing: true});
    expect(first?.summary).toContain('failing for 2h52m, with growing back-off');
    expect(others.map(({summary}) => /It stopped 2h\d+m before the end/.test(summary))).toEqual(Array(6).fill(true));
    const {stdout} = await kubectl(['reconcile-check', 'stuck-among-noise.log'], {cwd});
    expect(stdout).toMatch(
      /^\n409s on 2026-11-03.*\nController +Object +Count +First +Last +Still going\nkiln .* 27 +09:00:00 +11:51:50 +yes: stuck\n +orchard\/pear-settings\n/,
    );
  });

  it('tells of reconciles that fail with a 403', async () => {
    const {stdout} = await kubectl(['reconcile-check', 'forbidden-forever.log'], {cwd});
    expect(stdout).toContain('7 reconciles of orchard/pear failed with a 403');
    expect(stdout).toContain('0 Conflict, 0 AlreadyExists');
  });

  it.each(['exists', 'conflict'])('fails a write that gets %s at the longest back-off', async (what) => {
    const report = await check(`audit-${what}-at-full-backoff.jsonl`);
    expect(report).toMatchObject({code: 1, findings: [{rule: 'write-stuck'}], episodes: [{outcome: 'stuck'}]});
  });

  it('warns of a loop in an audit log', async () => {
    expect((await check('audit-status-loop.jsonl')).findings).toMatchObject([{rule: 'hot-loop', severity: 'warning'}]);
  });

  it('does not pass on an audit log of another day', async () => {
    const report = await check('audit-unrelated.jsonl', 'stuck-among-noise.log');
    expect(report.code).toBe(3);
    expect(report.reasons.join()).toContain('No audit log covers the time of stuck-among-noise.log');
  });
});
