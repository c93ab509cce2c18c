import {setImmediate as turn} from 'node:timers/promises';
import {expect, it} from 'vitest';
import {NORMAL, TrialScheduler} from '../../../../src/run/stress/trials/trial-scheduler.js';

it('admits no more than its limit, and changes mode only when it is empty', async () => {
  const log: string[] = [];
  const scheduler = new TrialScheduler(2, (error) => log.push(String(error)));
  const lag = {name: 'lag', begin: () => void log.push('begin'), end: () => void log.push('end')};
  const [a, b, c, d] = [{}, {}, {}, {}];
  for (const [name, who, mode] of [
    ['a', a, NORMAL],
    ['b', b, lag],
    ['c', c, NORMAL],
    ['d', d, NORMAL],
  ] as const) {
    void scheduler.enter(who, mode).then(() => log.push(name));
  }
  await turn();
  expect(log).toEqual(['a', 'c']);
  for (const who of [a, c, d, b]) {
    scheduler.leave(who);
    await turn();
  }
  expect(log).toEqual(['a', 'c', 'd', 'begin', 'b', 'end']);
});

it('lets the oldest of those that jump the queue go first', async () => {
  const log: string[] = [];
  const scheduler = new TrialScheduler(1, (error) => log.push(String(error)));
  const trials = {old: {}, busy: {}, plain: {}, young: {}, youngest: {}};
  const enter = (name: keyof typeof trials, first: boolean) =>
    void scheduler.enter(trials[name], NORMAL, first).then(() => log.push(name));
  await scheduler.enter(trials.old);
  scheduler.leave(trials.old);
  await scheduler.enter(trials.busy);
  enter('plain', false);
  for (const name of ['young', 'old', 'youngest'] as const) enter(name, true);
  for (const name of ['busy', 'old', 'young', 'youngest'] as const) {
    scheduler.leave(trials[name]);
    await turn();
  }
  expect(log).toEqual(['old', 'young', 'youngest', 'plain']);
});
