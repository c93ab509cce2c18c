import {execFileSync} from 'node:child_process';
import {readdirSync, readFileSync} from 'node:fs';

export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  /** In clock ticks since boot. 0 where there is no /proc. */
  started: number;
}

/** Every running process. Zombies are left out: in a container, nothing may ever reap them. */
export function runningProcesses(): ProcessRow[] {
  return (process.platform === 'linux' ? fromProc() : fromPs())
    .filter(([, state]) => state !== undefined && !/^[ZX]/.test(state))
    .map(([pid, , parent, group, started = 0]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      started: Number(started),
    }));
}

/** Whether it was started with this environment variable. False where there is no /proc, and for another user's. */
export function hasVariable({pid}: ProcessRow, name: string): boolean {
  try {
    return readFileSync(`/proc/${pid}/environ`).includes(`${name}=`);
  } catch {
    return false;
  }
}

function fromProc(): string[][] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => {
      try {
        const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
        // The command's name, in brackets, may hold spaces and brackets.
        const [state = '', parent = '', group = '', ...rest] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
        // The first thread shows as a zombie while the others still hold the process's files and ports.
        const threads = Number(rest[14]);
        return [pid, threads > 1 ? 'R' : state, parent, group, rest[16] ?? '0'];
      } catch {
        return [];
      }
    });
}

function fromPs(): string[][] {
  const args = ['-A', '-o', 'pid=', '-o', 'state=', '-o', 'ppid=', '-o', 'pgid='];
  // By default, execFileSync copies the child's stderr to ours.
  return execFileSync('ps', args, {encoding: 'utf8', stdio: 'pipe'})
    .split('\n')
    .map((line) => line.trim().split(/\s+/));
}
