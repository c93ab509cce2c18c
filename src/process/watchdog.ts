import {spawn, type SpawnOptions} from 'node:child_process';
import {once} from 'node:events';
import type {Socket} from 'node:net';
import {messageOf, UserError} from '../user-error.js';

const AWAIT_OUR_END = 'while IFS= read -r line; do set -- "$line"; done; [ $# -gt 0 ] || exit';

export interface Watchdog {
  /** From now on, the script runs with this value as `$1`, in place of any earlier one, if our process ends. */
  arm(value: string): void;
  /** Ends the watchdog without running the script. */
  dismiss(): Promise<void>;
}

/**
 * Cleans up after us even when we get no chance to. A shell, in a session of its own, waits on a pipe that only we
 * hold; the kernel closes it however we die.
 */
export async function startWatchdog(script: string, place: Pick<SpawnOptions, 'cwd' | 'env'> = {}): Promise<Watchdog> {
  const shell = spawn('/bin/sh', ['-c', `${AWAIT_OUR_END}\n${script}`], {
    argv0: 'kubectl-reconcile-watchdog',
    cwd: '/',
    env: {PATH: `/usr/bin:/bin:${process.env.PATH ?? ''}`},
    ...place,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  await once(shell, 'spawn').catch((error: unknown) => {
    throw new UserError(`Running processes needs /bin/sh (on Windows, use WSL): ${messageOf(error)}`);
  });
  const ended = new Promise((resolve) => shell.once('exit', resolve));
  shell.stdin.on('error', () => {});
  (shell.stdin as Socket).unref();
  shell.unref();
  return {
    arm: (value) => void shell.stdin.write(`${value}\n`),
    async dismiss() {
      shell.ref();
      shell.kill('SIGKILL');
      await ended;
    },
  };
}
