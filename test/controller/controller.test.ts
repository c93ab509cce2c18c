import {EventEmitter} from 'node:events';
import {expect, onTestFinished, test, vi} from 'vitest';
import {runningProcesses} from '../../src/process/process-table.js';
import {Activity} from '../../src/tap/activity.js';
import {startController, type ControllerOptions} from '../../src/controller/controller.js';
import type {Tap} from '../../src/tap/tap.js';
import {UserError} from '../../src/model/user-error.js';
import {until} from '../support/control-plane.js';

/** Only the process is under test here, so printing `request` stands in for one. tap.test.ts runs a real controller. */
function start(command: string[], more: Partial<ControllerOptions> = {}) {
  const activity = new Activity();
  const tap = {
    kubeconfig: '/the/kubeconfig',
    listen: (listener) => activity.listen(listener),
    releaseLeases: async () => {},
  } as Tap;
  const seen = {events: [] as any[], lines: [] as string[], progress: [] as string[]};
  const cancel = new AbortController();
  const started = startController(command, tap, {
    ...more,
    signal: cancel.signal,
    onEvent: (event) => seen.events.push(event),
    progress: (message) => seen.progress.push(message),
    onLine(line) {
      seen.lines.push(line);
      if (line === 'request') activity.note({verb: 'watch', resource: 'pods'}, new EventEmitter());
    },
  });
  onTestFinished(() =>
    started.then(
      (controller) => controller.kill(),
      () => {},
    ),
  );
  return {started, cancel, ...seen};
}

const isRunning = (pid: string | undefined) => runningProcesses().some((row) => row.pid === Number(pid));

test('it is pointed at the tap and at nothing else', async () => {
  vi.stubEnv('KUBERNETES_SERVICE_HOST', '127.0.0.1');
  const {started, lines} = start([
    'sh',
    '-c',
    'echo "$KUBECONFIG $0 [$KUBERNETES_SERVICE_HOST]"; echo request; sleep 600',
    '--config={kubeconfig}',
  ]);
  vi.unstubAllEnvs();
  await started;
  expect(lines[0]).toBe('/the/kubeconfig --config=/the/kubeconfig []');
});

test('it can be stopped, started again and killed, and none of that is a crash', async () => {
  const {started, events, lines} = start(['sh', '-c', 'echo $$; echo request; sleep 600']);
  const controller = await started;
  await Promise.all([controller.stop(), controller.stop()]);
  expect([controller.running, isRunning(lines[0])]).toEqual([false, false]);
  await Promise.all([controller.start(), controller.start()]);
  expect([controller.running, isRunning(lines[2])]).toEqual([true, true]);
  await controller.kill();
  expect(events.map(({event}) => event)).toEqual(['started', 'stopped', 'started', 'stopped']);
});

test('a later exit is reported with its output', async () => {
  const {started, events, lines} = start([
    'sh',
    '-c',
    'trap "echo panic; exit 3" USR1; echo $$; echo request; sleep 600 & wait',
  ]);
  const controller = await started;
  process.kill(Number(lines[0]), 'SIGUSR1');
  await until(() => !controller.running);
  await controller.stop();
  expect(events).toEqual([
    {event: 'started'},
    {event: 'exited', how: 'exit code 3', output: [lines[0], 'request', 'panic']},
  ]);
});

test.each([
  [
    ['sh', '-c', 'echo main.go:3: undefined >&2; exit 1'],
    /exit code 1 before it made any request[^]*main\.go:3: undefined/,
  ],
  [['sh', '-c', 'kill -KILL $$'], /signal SIGKILL.*printed nothing/],
  [['no-such-controller'], /command not found/],
  [[], /Give the command/],
])('%j fails to start', async (command, message) => {
  const {started, events} = start(command);
  await expect(started).rejects.toThrow(UserError);
  await expect(started).rejects.toThrow(message);
  expect(events).toEqual([]);
});

test('a slow start shows its output, and cancelling it leaves no process', async () => {
  const {started, cancel, progress, lines} = start(['sh', '-c', 'echo $$; echo compiling; sleep 600']);
  await until(() => progress.at(-1)?.endsWith(': compiling'));
  cancel.abort(new Error('interrupted'));
  await expect(started).rejects.toThrow('interrupted');
  expect(isRunning(lines[0])).toBe(false);
});

test('one that dies at start gets the next step for its cause', async () => {
  const {started} = start(['sh', '-c', 'echo "listen tcp :8080: bind: address already in use"; exit 1']);
  await expect(started).rejects.toThrow(
    /ended with exit code 1 before it made any request\. A port that it listens on is taken/,
  );
});

test("an old version gets the controller's placeholders and environment, and its exit is no crash", async () => {
  const line = `printf '%s|' "$ROLE" {kubeconfig} {certs} {args}; echo; echo request; sleep 2; exit 3`;
  const standIn = {env: {...process.env, ROLE: 'operator'}, args: ['--name=a b', '$HOME'], certs: '/certs'};
  const {started, events} = start(['sh', '-c', 'echo request; sleep 600'], {standIn, oldVersion: {line}});
  const controller = await started;
  const old = await controller.startOldVersion();
  expect(old.output()[0]).toBe('operator|/the/kubeconfig|/certs|--name=a b|$HOME|');
  expect(await until(() => old.exit)).toBe('exit code 3');
  await controller.start();
  expect(events).toEqual([
    {event: 'started'},
    {event: 'stopped'},
    {event: 'started', isOld: true},
    {event: 'stopped'},
    {event: 'started'},
  ]);
  expect(controller.output()).toEqual(['request', 'request']);
});
