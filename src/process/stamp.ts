import {createHash} from 'node:crypto';
import {readFileSync, readlinkSync} from 'node:fs';
import {hostname} from 'node:os';
import {runningProcesses} from './process-table.js';

let own: string | undefined;

/** Names this process for others, as `host.space.pid.started`. It gives away nothing about the machine. */
export function ownStamp(): string {
  if (own !== undefined) return own;
  const space = pidSpace();
  const started = space ? runningProcesses().find(({pid}) => pid === process.pid)?.started : undefined;
  return (own = [digest(hostname()), space, process.pid, started].join('.'));
}

export function isOfThisHost(stamp: string): boolean {
  return stamp.split('.')[0] === digest(hostname());
}

/** Undefined if that can't be told from here: on another machine, in another container, or anywhere but on Linux. */
export function isRunning(stamp = ''): boolean | undefined {
  const [, space, pid, started] = stamp.split('.');
  if (!isOfThisHost(stamp) || !space || space !== pidSpace()) return undefined;
  const row = runningProcesses().find((each) => each.pid === Number(pid));
  if (row) return row.started === Number(started);
  return isHidden(Number(pid)) ? undefined : false;
}

/** A process id means something only in one boot and one PID namespace. */
function pidSpace(): string {
  try {
    return digest(readFileSync('/proc/sys/kernel/random/boot_id', 'utf8') + readlinkSync('/proc/self/ns/pid'));
  } catch {
    return '';
  }
}

/** /proc can be mounted so that it hides other users' processes. */
function isHidden(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 10);
}
