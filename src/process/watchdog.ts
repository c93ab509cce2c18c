import {spawn, type SpawnOptions} from 'node:child_process';
import {once} from 'node:events';
import type {Socket} from 'node:net';
import {messageOf, UserError} from '../model/user-error.js';

const WAIT_FOR_PARENT_EXIT = 'while IFS= read -r line; do set -- "$line"; done; [ $# -gt 0 ] || exit';

export interface Watchdog {
  /** From now on, the script runs with this value as `$1`, in place of any earlier one, if our process ends. */
  arm(value: string): void;
  /** Ends the watchdog without running the script. */
  dismiss(): Promise<void>;
}

/**
 * Runs a clean-up script when this process ends, even by SIGKILL. A shell in its own session reads from a pipe that
 * only this process holds open, and the kernel closes that pipe however the process ends.
 */
export async function startWatchdog(
  script: string,
  options: Pick<SpawnOptions, 'cwd' | 'env'> = {},
): Promise<Watchdog> {
  const shell = spawn('/bin/sh', ['-c', `${WAIT_FOR_PARENT_EXIT}\n${script}`], {
    argv0: 'kubectl-reconcile-watchdog',
    cwd: '/',
    env: {PATH: `/usr/bin:/bin:${process.env.PATH ?? ''}`},
    ...options,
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
