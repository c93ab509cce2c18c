import {expect, it} from 'vitest';
import {Pace} from '../../../../src/run/stress/trials/pace.js';

it("follows a slow controller's silence, but not a timer's", () => {
  const pace = new Pace(2000, 30_000);
  pace.noteSilence(4000, true);
  expect(pace.quietMs).toBe(6000);
  pace.noteSilence(29_000, true);
  expect(pace.quietMs).toBe(10_000);
  expect(new Pace(20_000, 30_000).quietMs).toBe(20_000);
});

it('lets more trials act while the controller keeps up, and fewer once it does not', () => {
  const pace = new Pace(2000, 30_000);
  let now = 0;
  const after = (...backlogs: number[]) => {
    for (const ms of backlogs) pace.noteBacklog(ms, (now += 500));
    return [pace.acting, pace.isCongested];
  };
  expect(after(0, 0, 0, 0, 0, 0, 0, 0)).toEqual([8, false]);
  expect(after(3000, 3000, 3000)).toEqual([2, true]);
  pace.alone.silenceMs = 2000;
  expect(after(3000, 3000, 3000, 3000, 3000)).toEqual([3, false]);
});
