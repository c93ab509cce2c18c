import {expect, it} from 'vitest';
import {StartUp} from '../../../../src/controller/start-up.js';
import {waitUntilUp} from '../../../../src/controller/wait-until-up.js';
import {UserError} from '../../../../src/model/user-error.js';
import {Restarts} from '../../../../src/run/stress/trials/restarts.js';

/** What a restart records, when the controller's start goes as `starting` says. */
async function restart(starting: object) {
  const entries: unknown[] = [];
  const halt = new AbortController();
  const start = () =>
    waitUntilUp({
      name: 'operator',
      startUp: new StartUp(),
      ended: new Promise(() => {}),
      output: () => ['loading'],
      signal: halt.signal,
      ...starting,
    });
  const deps: any = {
    handle: {isChildProcess: true, start},
    uptime: {since: Infinity},
    history: {append: (entry: unknown) => entries.push(entry)},
    halt,
  };
  await new Restarts(deps).start();
  return {entries, isHalted: halt.signal.aborted};
}

it('records a controller that exits while it starts again as having exited', async () => {
  const {entries} = await restart({ended: Promise.resolve('exit code 7')});
  expect(entries).toEqual([{type: 'controller', event: 'exited', how: 'exit code 7', output: ['  loading']}]);
});

it('gives no verdict, and the reason, for one that is still running but is not ready in time', async () => {
  const {entries, isHalted} = await restart({
    startUp: {phase: 'working', isUp: () => true},
    readiness: () => Promise.reject(new UserError('Its webhook does not answer.')),
  });
  expect(entries).toEqual([
    {type: 'limit', message: expect.stringContaining('Its webhook does not answer.'), inconclusive: true},
  ]);
  expect(isHalted).toBe(true);
});
