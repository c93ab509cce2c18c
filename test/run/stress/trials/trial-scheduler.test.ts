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
