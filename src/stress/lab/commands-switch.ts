import {spawn} from 'node:child_process';
import {closeSync, openSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import type {History} from '../../history/history.js';
import {makeScratchDir} from '../../process/scratch.js';
import {UserError} from '../../user-error.js';
import type {Switch} from './rig.js';

const STOP_WITHIN_MS = 300_000;
/** A `--start` that runs on for longer may be the controller itself. A canary tells when that is back. */
const START_WITHIN_MS = 5000;

/** `--stop` and `--start`. Call `start` on every exit: it does nothing unless `stop` has run. */
export function commandsSwitch(commands: {stop: string; start: string}, history: History): Switch {
  let stopping: Promise<void> | undefined;
  const stop = async (): Promise<void> => {
    await (stopping ??= run('--stop', commands.stop, STOP_WITHIN_MS));
    history.append({type: 'controller', event: 'stopped'});
  };
  return {
    prompt: false,
    stop,
    kill: stop,
    async start() {
      const stopped = stopping;
      if (!stopped) return;
      await stopped.catch(() => {});
      if (stopping !== stopped) return;
      stopping = undefined;
      await run('--start', commands.start, START_WITHIN_MS);
      history.append({type: 'controller', event: 'started'});
    },
  };
}

/** In a session of its own, writing to a file: neither Ctrl-C nor our exit may end a controller that it starts. */
async function run(flag: string, command: string, withinMs: number): Promise<void> {
  const scratch = await makeScratchDir();
  const log = join(scratch.path, 'output');
  const output = openSync(log, 'w');
  try {
    const child = spawn(command, {shell: true, detached: true, stdio: ['ignore', output, output]});
    const exited = new Promise<string | number | null>((resolve, reject) => {
      child.on('error', reject).on('exit', (code, signal) => resolve(signal ?? code));
    });
    const status = await Promise.race([exited, sleep(withinMs, 0, {ref: false})]);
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
