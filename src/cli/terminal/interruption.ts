import {setMaxListeners} from 'node:events';
import {printError} from './failure.js';

/** How long a command may take to clean up after a crash, which may have left it unable to. */
const CRASH_GRACE_MS = 20_000;

const controller = new AbortController();
let hasCrashed = false;

/** Aborted when the command should wind down and clean up. */
export const interruption: AbortSignal = controller.signal;
setMaxListeners(0, interruption);

export function crashed(): boolean {
  return hasCrashed;
}

export function catchInterruptions(): void {
  let presses = 0;
  process.on('SIGINT', () => {
    presses++;
    if (presses === 2) process.stderr.write('\nCleaning up. Press Ctrl-C again to exit now and leave things behind.\n');
    if (presses > 2) {
      process.stderr.write('\nTo remove what a stress run left in a cluster: kubectl reconcile cleanup\n');
      process.exit(2);
    }
    controller.abort();
  });
  for (const name of ['SIGTERM', 'SIGHUP']) process.on(name, () => controller.abort());

  // oclif's own listener throws on anything but EPIPE, and a closed terminal gives EIO.
  process.stdout.removeAllListeners('error');
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (!hasCrashed && error.code !== 'EPIPE' && error.code !== 'EIO' && error.code !== 'ERR_STREAM_DESTROYED') {
      hasCrashed = true;
      process.stderr.write(`error: cannot write the output: ${error.message}\n`);
    }
    controller.abort();
  });
  process.stderr.on('error', () => {});

  // Node exits 1 on a crash, which here would mean that the controller failed.
  process.on('uncaughtException', (error) => {
    if (hasCrashed) return;
    hasCrashed = true;
    process.exitCode = printError(error, 'kubectl reconcile');
    controller.abort();
    setTimeout(() => process.exit(2), CRASH_GRACE_MS).unref();
  });
}
