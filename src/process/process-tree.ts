import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {existsSync} from 'node:fs';
import {createInterface} from 'node:readline';
import {setImmediate as nextTurn, setTimeout as sleep} from 'node:timers/promises';
import {messageOf, UserError} from '../model/user-error.js';
import {Descendants} from './descendants.js';
import {startWatchdog} from './watchdog.js';

const KEPT_LINES = 40;
const GRACE_MS = 5000;
/** A process that outlasts SIGKILL by this long belongs to another user (sudo) or is stuck in the kernel. */
const KILL_WAIT_MS = 10_000;
/** How long to wait for the last output, since a surviving child can hold the pipes open for ever. */
const DRAIN_MS = 250;

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

export interface SpawnOptions {
  /** The whole environment. Defaults to ours. */
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  /** Each line of stdout and stderr. They are separate pipes, so the order between the two is not kept. */
  onLine?: (line: string) => void;
}

/** A command and everything that it starts. */
export interface ProcessTree {
  readonly pid: number;
  /** The command itself has ended. Its children may live on until `stop` or `kill`. */
  readonly exited: Promise<Exit>;
  lastLines(): string[];
  /** SIGTERM, then SIGKILL after the grace period. Resolves once the whole tree is gone and its output is read. */
  stop(graceMs?: number): Promise<void>;
  kill(): Promise<void>;
}

/** Starts a command in its own process group: Ctrl-C reaches only us, and the tree is killed if we exit or die. */
export async function spawnTree(command: string, args: string[], options: SpawnOptions = {}): Promise<ProcessTree> {
  const tree = new Descendants();
  const watchdog = await startWatchdog(tree.killScript);
  let child;
  try {
    child = spawn(command, args, {
      env: tree.withMarker(options.env ?? process.env),
      cwd: options.cwd,
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    if (child.pid !== undefined) watchdog.arm(String(child.pid));
    await once(child, 'spawn');
  } catch (error) {
    await watchdog.dismiss();
    throw new UserError(`Can't start "${command}": ${whyNotStarted(error, command, options.cwd)}`);
  }
  const pid = child.pid!;
  const outputs = [child.stdout, child.stderr];

  const lines: string[] = [];
  for (const input of outputs) {
    createInterface({input, crlfDelay: Infinity}).on('line', (line) => {
      if (lines.push(line) > KEPT_LINES) lines.shift();
      options.onLine?.(line);
    });
  }

  tree.addGroup(pid);
  const closed = new Promise((resolve) => child.once('close', resolve));
  // After a stall the timer fires before the pipes are polled, so reading them takes one more turn of the event loop.
  const readLastOutput = () => Promise.race([closed, sleep(DRAIN_MS, undefined, {ref: false}).then(() => nextTurn())]);
  const exited = new Promise<Exit>((resolve) => child.once('exit', (code, signal) => resolve({code, signal}))).then(
    async (exit) => {
      await readLastOutput();
      // The kernel may give an empty group's id to an unrelated process, so the watchdog must not keep it.
      if (!tree.refresh()) await watchdog.dismiss();
      return exit;
    },
  );

  let reaped = false;
  child.once('exit', () => (reaped = true));

  async function kill(): Promise<void> {
    // Finding descendants takes a moment and needs their parents alive, so the tree is paused with SIGSTOP first.
    if (!reaped) tree.send('SIGSTOP');
    const deadline = performance.now() + KILL_WAIT_MS;
    while (tree.refresh() && performance.now() < deadline) {
      tree.send('SIGKILL');
      await sleep(10);
    }
    if (!tree.refresh()) await exited;
    // A child that outlived the command may have written since `exited` resolved.
    await readLastOutput();
    for (const output of outputs) output.destroy();
    await watchdog.dismiss();
  }

  async function stop(graceMs = GRACE_MS): Promise<void> {
    const deadline = performance.now() + graceMs;
    if (tree.refresh()) tree.send('SIGTERM');
    while (tree.refresh() && performance.now() < deadline) await sleep(25);
    await kill();
  }

  return {pid, exited, lastLines: () => [...lines], stop, kill};
}

export function describeExit({code, signal}: Exit): string {
  return signal === null ? `exited with code ${code}` : `was killed by ${signal}`;
}

function whyNotStarted(error: unknown, command: string, cwd: string | undefined): string {
  const {code} = error as NodeJS.ErrnoException;
  if (cwd !== undefined && !existsSync(cwd)) return `the folder ${cwd} does not exist.`;
  if (code === 'EACCES') return 'it is not executable. Run chmod +x on it, or name its interpreter first.';
  if (code !== 'ENOENT') return messageOf(error);
  if (existsSync(command) && command.includes('/')) return 'the interpreter that it asks for was not found.';
  if (/\s/.test(command)) return 'command not found. Give each argument as its own word, or use sh -c.';
  return command.includes('/') ? 'no such file. Check the path.' : 'command not found. Check its spelling and PATH.';
}
