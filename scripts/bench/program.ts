import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {closeSync, openSync, readFileSync} from 'node:fs';
import {delimiter, dirname, join} from 'node:path';
import {createInterface} from 'node:readline';
import type {Readable} from 'node:stream';
import {setTimeout as sleep} from 'node:timers/promises';
import {root} from '../../test/catalogue/run-program.js';
import type {Rig} from './benchmark.js';

/** The shell gives the program's id, and then the CPU time of all its threads. */
const TIMED = '"$@" 3>&- <&0 & echo $! >&3; wait $!; code=$?; times >&3; exit $code';
const SAMPLE_MS = 50;
const PATIENCE_MS = 180_000;

let started = 0;

export function environmentOf({kubectl, folder}: Rig, kubeconfig = join(folder, 'missing-kubeconfig')) {
  return {
    ...process.env,
    PATH: [join(root, 'bin'), dirname(kubectl), dirname(process.execPath), process.env.PATH].join(delimiter),
    KUBECONFIG: kubeconfig,
    KUBECACHEDIR: join(folder, 'kubectl-cache'),
    KUBERNETES_SERVICE_HOST: undefined,
    FORCE_COLOR: undefined,
    LC_ALL: 'C',
  };
}

/** Starts a program whose CPU time and memory are measured. Its output goes to a file, so that it never waits for us. */
export async function launch(rig: Rig, command: string[], kubeconfig?: string) {
  return launchIn(environmentOf(rig, kubeconfig), rig, command);
}

export async function launchIn(env: NodeJS.ProcessEnv, rig: Rig, command: string[]) {
  const output = join(rig.folder, `output-${started++}`);
  const file = openSync(output, 'w');
  const began = performance.now();
  const shell = spawn('bash', ['-c', TIMED, 'bash', ...command], {
    cwd: root,
    env,
    stdio: ['pipe', file, 'pipe', 'pipe'],
  });
  closeSync(file);
  let stderr = '';
  shell.stderr!.setEncoding('utf8').on('data', (text: string) => (stderr += text));
  const told: string[] = [];
  const closed = once(shell, 'close');
  await once(
    createInterface(shell.stdio[3] as Readable).on('line', (line) => told.push(line)),
    'line',
  );
  const pid = Number(told[0]);

  let peakMb = 0;
  const sampler = setInterval(() => (peakMb = Math.max(peakMb, peakOf(pid))), SAMPLE_MS);
  const done = closed.then(([code]) => {
    clearInterval(sampler);
    const times = [...told.at(-1)!.matchAll(/(\d+)m([\d.]+)s/g)];
    const cpuSeconds = times.reduce((sum, [, minutes, rest]) => sum + 60 * Number(minutes) + Number(rest), 0);
    return {code: code as number, cpuSeconds, peakMb, wallSeconds: (performance.now() - began) / 1000, stderr};
  });
  const stop = () => {
    if (shell.exitCode === null) process.kill(pid, 'SIGTERM');
    return done;
  };
  rig.defer(stop);

  const stdout = () => readFileSync(output, 'utf8');
  async function until<Found>(find: () => Found) {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(500)) {
      const found = find();
      if (found) return found;
      if (shell.exitCode !== null) break;
    }
    throw new Error(`${command.join(' ')} never got to ${find.toString()}. It printed: ${stderr}`);
  }
  return {stdin: shell.stdin!, output, stdout, stderr: () => stderr, peakMb: () => peakMb, until, stop, done};
}

/** The kernel's own high-water mark of resident memory, in millions of bytes. */
function peakOf(pid: number) {
  try {
    return (Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) * 1024) / 1e6;
  } catch {
    return 0;
  }
}
