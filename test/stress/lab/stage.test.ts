import {setImmediate as turn} from 'node:timers/promises';
import {expect, it} from 'vitest';
import {CALM, Stage} from '../../../src/stress/lab/stage.js';

it('admits no more than its limit, and changes mode only when it is empty', async () => {
  const log: string[] = [];
  const stage = new Stage(2, (error) => log.push(String(error)));
  const lag = {name: 'lag', begin: () => void log.push('begin'), end: () => void log.push('end')};
  const [a, b, c, d] = [{}, {}, {}, {}];
  for (const [name, who, mode] of [
    ['a', a, CALM],
    ['b', b, lag],
    ['c', c, CALM],
    ['d', d, CALM],
  ] as const) {
    void stage.enter(who, mode).then(() => log.push(name));
  }
  await turn();
  expect(log).toEqual(['a', 'c']);
  for (const who of [a, c, d, b]) {
    stage.leave(who);
    await turn();
  }
  expect(log).toEqual(['a', 'c', 'd', 'begin', 'b', 'end']);
});
