import {setTimeout as sleep} from 'node:timers/promises';
import {UserError} from '../model/user-error.js';
import {nextStepFor} from './start-failures.js';
import type {Phase, StartUp} from './start-up.js';

/**
 * A further condition for a controller that has been up for `upMs`. Resolves with a progress message until it holds,
 * and then with undefined. Throws if it takes too long.
 */
export type ReadinessCheck = (upMs: number) => Promise<string | undefined>;

interface Starting {
  /** The program, for messages. Its arguments may hold credentials. */
  name: string;
  startUp: StartUp;
  /** Resolves with `exit code 1` or `signal SIGSEGV`. */
  ended: Promise<string>;
  output: () => string[];
  readiness?: ReadinessCheck;
  progress?: (message: string) => void;
  signal: AbortSignal;
}

/** A first `go run` or `cargo run` downloads and compiles everything. */
const FIRST_REQUEST_MINUTES = 10;
const HINT_AFTER_MS = 20_000;
const POLL_MS = 25;
const READINESS_POLL_MS = 200;
const SHOWN_LINES = 15;
const PROGRESS_WIDTH = 100;
const HINT = 'It must take its kubeconfig from $KUBECONFIG, or from {kubeconfig} in an argument';

const WAITING_FOR: Record<Phase, string> = {
  silent: "Waiting for the controller's first request",
  discovering: 'Waiting for the controller to start',
  electing: 'Waiting for the controller to win its leader election',
  working: 'Waiting for the controller to fill its caches',
};

/** The controller's process ended before it was up. `how` is its exit code or signal, in words. */
export class EndedWhileStarting extends UserError {
  constructor(
    message: string,
    readonly how: string,
  ) {
    super(message);
  }
}

export async function waitUntilUp({
  name,
  startUp,
  ended,
  output,
  readiness,
  progress,
  signal,
}: Starting): Promise<void> {
  const began = performance.now();
  let how: string | undefined;
  let upSince: number | undefined;
  let shown: string | undefined;
  void ended.then((text) => (how = text));
  for (;;) {
    signal.throwIfAborted();
    const lines = output().filter((line) => line.trim() !== '');
    const silentMs = startUp.phase === 'silent' ? performance.now() - began : 0;
    if (how !== undefined) {
      const when = startUp.phase === 'silent' ? 'before it made any request' : 'while it was starting';
      const fix =
        startUp.phase === 'silent' ? `${HINT}, and keep running.` : 'It must keep running until it is stopped.';
      throw new EndedWhileStarting(
        `The controller (${name}) ended with ${how} ${when}. ${nextStepFor(lines)?.nextStep ?? fix}${quote(lines)}`,
        how,
      );
    }
    if (startUp.isUp()) {
      upSince ??= performance.now();
      const waitingFor = await readiness?.(performance.now() - upSince).catch((error: unknown) => {
        throw error instanceof UserError ? new UserError(`${error.message}${quote(lines)}`) : error;
      });
      if (waitingFor === undefined) return;
      if (waitingFor !== shown) progress?.((shown = waitingFor));
      await sleep(READINESS_POLL_MS);
      continue;
    }
    if (silentMs > FIRST_REQUEST_MINUTES * 60_000) {
      throw new UserError(
        `The controller (${name}) made no request in ${FIRST_REQUEST_MINUTES} minutes. ${HINT}.${quote(lines)}`,
      );
    }
    const hint = silentMs > HINT_AFTER_MS ? ' (does it read $KUBECONFIG?)' : '';
    const last = lines.at(-1)?.trim().slice(0, PROGRESS_WIDTH);
    const message = `${WAITING_FOR[startUp.phase]}${hint}${last === undefined ? '' : `: ${last}`}`;
    if (message !== shown) progress?.((shown = message));
    await sleep(POLL_MS);
  }
}

function quote(lines: string[]): string {
  if (lines.length === 0) return ' It printed nothing.';
  return [' Its last output:', ...lines.slice(-SHOWN_LINES)].join('\n  ');
}
