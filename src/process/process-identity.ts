import {createHash} from 'node:crypto';
import {readFileSync, readlinkSync} from 'node:fs';
import {hostname} from 'node:os';
import {runningProcesses} from './process-table.js';

let own: string | undefined;

/** Identifies this process to other runs, as `host.pidSpace.pid.startTime`. The first two parts are hashed. */
export function ownProcessIdentity(): string {
  if (own !== undefined) return own;
  const space = pidSpace();
  const started = space ? runningProcesses().find(({pid}) => pid === process.pid)?.started : undefined;
  return (own = [digest(hostname()), space, process.pid, started].join('.'));
}

export function isFromThisHost(identity: string): boolean {
  return identity.split('.')[0] === digest(hostname());
}

/** Whether that process still runs. Undefined if it is on another machine or in another container, or outside Linux. */
export function isRunning(identity = ''): boolean | undefined {
  const [, space, pid, started] = identity.split('.');
  if (!isFromThisHost(identity) || !space || space !== pidSpace()) return undefined;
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
