import {once} from 'node:events';
import {startProgress} from '../terminal/progress.js';
import {UserError} from '../../model/user-error.js';
import {startSandbox, type SandboxOptions} from '../../sandbox/sandbox.js';

/** Runs a sandbox until the signal aborts. Throws UserError if a component dies first. */
export async function runInForeground(options: SandboxOptions & {signal: AbortSignal}): Promise<void> {
  const {signal} = options;
  const progress = startProgress();
  const sandbox = await startSandbox({...options, progress: (text) => progress.update(text)})
    .catch((error: unknown) => {
      if (!signal.aborted) throw error;
    })
    .finally(() => progress.stop());
  if (!sandbox) return;

  try {
    process.stdout.write(`${sandbox.kubeconfig}\n`);
    progress.note(
      [
        `Kubernetes ${sandbox.version} is ready at ${sandbox.cluster.server}. In another terminal:`,
        '',
        `  export KUBECONFIG=${quoted(sandbox.kubeconfig)}`,
        '',
        `Audit log: ${sandbox.auditLog}`,
        ...sandbox.coverageNotes.map((limit) => `Note: ${limit}`),
        'Press Ctrl-C to stop it and remove everything in it.',
      ].join('\n'),
    );
    if (signal.aborted) return;
    const failure = await Promise.race([sandbox.failure, once(signal, 'abort').then(() => undefined)]);
    if (failure !== undefined) throw new UserError(failure);
  } finally {
    await sandbox.stop();
  }
}

function quoted(path: string): string {
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", String.raw`'\''`)}'`;
}
