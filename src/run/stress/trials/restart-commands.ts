import {spawn} from 'node:child_process';
import {closeSync, openSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import type {History} from '../../../model/history.js';
import {makeScratchDir} from '../../../process/scratch.js';
import {startWatchdog, type Watchdog} from '../../../process/watchdog.js';
import {UserError} from '../../../model/user-error.js';
import type {Clock} from '../../../process/clock.js';
import type {ControllerHandle} from './controller-handle.js';

const STOP_WITHIN_MS = 300_000;
/** A `--start` that runs on for longer may be the controller itself. A probe object tells when that is back. */
const START_WITHIN_MS = 5000;

/** `$1` is the `--stop` command's process while that runs. It is given time to finish first. */
const START_AFTER_STOP = `
waited=0
while [ -n "$1" ] && [ $((waited += 1)) -le ${STOP_WITHIN_MS / 1000} ] && kill -0 "$1"; do sleep 1; done
exec /bin/sh -c "$KUBECTL_RECONCILE_START"`;

const RUN_WHEN_TOLD = 'read -r go && exec /bin/sh -c "$1" </dev/null';

/** Lets a caller act just before the command begins, or just after. */
type Launch = (go: () => void, pid: number) => void;

/**
 * `--stop` and `--start`. Call `start` on every exit: it does nothing unless `stop` has run. If we are killed between
 * the two, a watchdog runs `--start`.
 */
export function restartCommands(
  commands: {stop: string; start: string},
  history: History,
  clock: Clock,
): ControllerHandle {
  let watchdog: Watchdog | undefined;
  let stopping: Promise<void> | undefined;
  let starting: Promise<void> | undefined;

  const runStop = async (): Promise<void> => {
    const env = {...process.env, KUBECTL_RECONCILE_START: commands.start};
    watchdog = await startWatchdog(START_AFTER_STOP, {cwd: process.cwd(), env});
    await run(clock, '--stop', commands.stop, STOP_WITHIN_MS, (go, pid) => {
      watchdog?.arm(String(pid));
      go();
    });
    watchdog.arm('');
  };
  const runStart = async (stopped: Promise<void>): Promise<void> => {
    await stopped.catch(() => {});
    stopping = undefined;
    await run(clock, '--start', commands.start, START_WITHIN_MS, (go) => {
      go();
      void watchdog?.dismiss();
    });
    history.append({type: 'controller', event: 'started'});
  };
  const stop = async (): Promise<void> => {
    await (stopping ??= runStop());
    history.append({type: 'controller', event: 'stopped'});
  };
  return {
    isChildProcess: false,
    stop,
    kill: stop,
    async start() {
      if (stopping) starting ??= runStart(stopping).finally(() => (starting = undefined));
      await starting;
    },
  };
}

/** Runs it in a session of its own, with its output in a file, since neither Ctrl-C nor our exit may end a controller that it starts. */
async function run(clock: Clock, flag: string, command: string, withinMs: number, launch: Launch): Promise<void> {
  const scratch = await makeScratchDir();
  const log = join(scratch.path, 'output');
  const output = openSync(log, 'w');
  try {
    const child = spawn('/bin/sh', ['-c', RUN_WHEN_TOLD, 'sh', command], {
      detached: true,
      stdio: ['pipe', output, output],
    });
    child.stdin?.on('error', () => {});
    if (child.pid !== undefined) launch(() => child.stdin?.end('\n'), child.pid);
    const exited = new Promise<string | number | null>((resolve, reject) => {
      child.on('error', reject).on('exit', (code, signal) => resolve(signal ?? code));
    });
    const status = await Promise.race([exited, clock.sleep(withinMs, {ref: false}).then(() => 0)]);
    child.unref();
    if (status === 0) return;
    const lines = readFileSync(log, 'utf8').trimEnd().split('\n').slice(-10);
    throw new UserError(
      [`The ${flag} command ended with ${status}. Check that it works by itself.`, ...lines].join('\n  ').trimEnd(),
    );
  } finally {
    closeSync(output);
    await scratch.remove();
  }
}
