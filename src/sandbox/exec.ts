/** What a Pod exec answers when its words, joined by spaces, contain `command`. */
export interface ExecReply {
  command: string;
  stdout?: string;
  stderr?: string;
  exitCode?: number;
}

export type ExecResult = Required<Omit<ExecReply, 'command'>>;

/** A command that a client asked to run in a Pod. */
export interface Exec {
  namespace: string;
  pod: string;
  container?: string;
  command: string[];
  /** Whether a reply was given for it. If not, it succeeded with no output. */
  replied: boolean;
}

/** Answers Pod execs, since the node has no container to run them in. */
export class ExecResponder {
  readonly #listeners: ((exec: Exec) => void)[] = [];

  constructor(private readonly replies: ExecReply[] = []) {}

  onExec(listener: (exec: Exec) => void): void {
    this.#listeners.push(listener);
  }

  answer(request: Omit<Exec, 'replied'>): ExecResult {
    const line = request.command.join(' ');
    const reply = this.replies.find(({command}) => line.includes(command));
    for (const listener of this.#listeners) listener({...request, replied: reply !== undefined});
    return {stdout: reply?.stdout ?? '', stderr: reply?.stderr ?? '', exitCode: reply?.exitCode ?? 0};
  }
}

/** How the command ended, in the format of version 4 and later of the remote command protocol. */
export function exitStatus(exitCode: number): string {
  if (exitCode === 0) return JSON.stringify({metadata: {}, status: 'Success'});
  return JSON.stringify({
    metadata: {},
    status: 'Failure',
    message: `command terminated with non-zero exit code: ${exitCode}`,
    reason: 'NonZeroExitCode',
    details: {causes: [{reason: 'ExitCode', message: String(exitCode)}]},
  });
}
