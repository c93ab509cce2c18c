import {expect, test} from 'vitest';
import {SharedCrash} from '../../../../src/run/stress/faults/shared-crash.js';

function shared() {
  const log: string[] = [];
  const note = (text: string) => () => Promise.resolve(void log.push(text));
  return {log, crash: new SharedCrash({kill: note('kill'), start: note('start')})};
}

test('trials share one kill, which comes with the last of their writes', async () => {
  const {log, crash} = shared();
  const [one, other] = [crash.join(), crash.join()];
  expect(one.mode.name).toBe(other.mode.name);
  await one.strike(() => log.push('one'));
  expect(log).toEqual([]);
  await other.strike(() => log.push('other'));
  expect(crash.join().mode.name).not.toBe(one.mode.name);
  await one.mode.end?.();
  expect(log).toEqual(['kill', 'one', 'other', 'start']);
});

test("a trial whose write never comes does not save the controller from another's kill", async () => {
  const {log, crash} = shared();
  const [one, idle] = [crash.join(), crash.join()];
  await one.strike(() => log.push('one'));
  idle.leave();
  await idle.mode.end?.();
  expect(log).toEqual(['kill', 'one', 'start']);
});

test('with no write there is no kill', async () => {
  const {log, crash} = shared();
  await crash.join().mode.end?.();
  expect(log).not.toContain('kill');
});

test('many trials are split among several kills', () => {
  const {crash} = shared();
  expect(new Set(Array.from({length: 30}, () => crash.join().mode.name)).size).toBe(3);
});
