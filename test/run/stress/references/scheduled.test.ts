import {expect, it} from 'vitest';
import {effectsAtAnyTime, isScheduled} from '../../../../src/run/stress/references/scheduled.js';

const DUE = Date.parse('2026-01-01T10:00:00Z');
const named = (name: string): any => ({metadata: {name, creationTimestamp: '2026-01-01T10:00:02Z'}});
const effect = (role: string, name: string): any => ({subject: {role, source: named(name)}});

it.each([
  [`backup-${DUE / 1000}`, true],
  [`backup-${DUE / 60_000}-x7k2p`, true],
  [`backup-${DUE}`, true],
  // Named after the moment of its creation, as any child may be.
  [`backup-${DUE / 1000 + 2}`, false],
  [`backup-${DUE / 1000 - 86_400}`, false],
  ['web-5945474677', false],
])('takes %s for a scheduled child: %s', (name, expected) => {
  expect(isScheduled(named(name))).toBe(expected);
});

it('counts neither scheduled children nor the status beside them, and still counts other children', () => {
  const [job, status, config] = [
    effect('child', `a-${DUE / 1000}`),
    effect('target', 'a'),
    effect('child', 'a-config'),
  ];
  expect(effectsAtAnyTime([job, status, config], [])).toEqual([config]);
  expect(effectsAtAnyTime([status], [job.subject.source])).toEqual([]);
  expect(effectsAtAnyTime([status, config], [config.subject.source])).toEqual([status, config]);
});
