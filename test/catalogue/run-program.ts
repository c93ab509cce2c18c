import {spawn} from 'node:child_process';
import {delimiter, dirname, join} from 'node:path';

export const root = join(import.meta.dirname, '..', '..');

/** Runs a program with this kubectl and our plugins on its PATH, and no cluster to reach. The signal sends SIGTERM. */
export function runProgram(kubectl: string, [command, ...args]: string[], signal: AbortSignal) {
  signal.throwIfAborted();
  const child = spawn(command!, args, {
    cwd: root,
    stdio: ['ignore', 'pipe', 'pipe'],
    env: {
      ...process.env,
      PATH: [join(root, 'bin'), dirname(kubectl), dirname(process.execPath), process.env.PATH].join(delimiter),
      KUBECONFIG: join(root, 'missing-kubeconfig'),
      KUBERNETES_SERVICE_HOST: undefined,
      FORCE_COLOR: undefined,
    },
  });
  const end = () => child.kill();
  signal.addEventListener('abort', end);
  const text = {stdout: '', stderr: ''};
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (chunk: string) => (text[name] += chunk));
  }
  return new Promise<typeof text & {code: number | null}>((resolve, reject) => {
    child.on('error', reject).on('close', (code) => resolve({code, ...text}));
  }).finally(() => signal.removeEventListener('abort', end));
}
