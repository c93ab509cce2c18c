import {stripVTControlCharacters} from 'node:util';
import type {ControllerEvent} from '../model/entry.js';
import {spawnTree, type ProcessTree} from '../process/process-tree.js';
import {UserError} from '../model/user-error.js';
import {fillIn} from './command-line.js';
import type {ControllerTap} from './controller-tap.js';
import {environmentFor} from './environment.js';
import type {StandIn} from './stand-in.js';
import {StartUp} from './start-up.js';
import {waitUntilUp, type ReadinessCheck} from './wait-until-up.js';

export interface ControllerOptions {
  /** `started` is sent at the controller's first request, so that compile time does not count as reaction time. */
  onEvent: (event: Omit<ControllerEvent, 'type'>) => void;
  /** Each line of its output. */
  onLine?: (line: string) => void;
  /** What a start is waiting for, whenever that changes. */
  progress?: (message: string) => void;
  standIn?: StandIn;
  /** Each start also waits for this, once the controller has filled its caches. */
  readiness?: ReadinessCheck;
  /** Cancels a start. A controller that is up runs on, since cleaning up may need it to remove finalizers. */
  signal: AbortSignal;
}

/** The user's controller, running behind the tap. */
export interface Controller {
  readonly running: boolean;
  /** SIGTERM, then SIGKILL if that is not enough. */
  stop(): Promise<void>;
  /** SIGKILL, as in a crash. */
  kill(): Promise<void>;
  /**
   * Starts it again, unless it is running, after freeing the Leases that it left held. Resolves when it is up, or has
   * been stopped or killed on the way.
   */
  start(): Promise<void>;
  /** Its last lines of output, over all its runs. */
  output(): string[];
}

interface Run {
  tree: ProcessTree;
  startUp: StartUp;
  /** It was stopped or killed on purpose. */
  stoppedOnPurpose?: boolean;
  /** Set once the run is over, for whatever reason. Resolves when its last process has gone. */
  ending?: Promise<void>;
}

const KEPT_LINES = 200;

/** Resolves when the controller is up. If it never gets that far, nothing is left running. */
export async function startController(
  command: string[],
  tap: ControllerTap,
  options: ControllerOptions,
): Promise<Controller> {
  const {onEvent, progress, standIn, signal} = options;
  const [program, ...args] = fillIn(command, tap.kubeconfig, standIn);
  if (!program) throw new UserError('Give the command that runs the controller after "--", as in: -- go run ./cmd');
  const env = environmentFor(tap.kubeconfig, standIn?.env ?? process.env, program);

  let run: Run | undefined;
  let starting: Promise<void> | undefined;
  let lastUp: StartUp | undefined;
  const lines: string[] = [];
  const onLine = (line: string): void => {
    if (lines.push(line) > KEPT_LINES) lines.shift();
    options.onLine?.(line);
  };

  const launch = async (): Promise<void> => {
    await run?.ending;
    // Leases are freed at a restart and not at a stop, because `watch` stops its controller too and must never write.
    if (run) await tap.releaseLeases();
    signal.throwIfAborted();
    const startUp = new StartUp(undefined, lastUp);
    let current: Run | undefined;
    const unlisten = tap.listen((request, exchange) => {
      if (startUp.phase === 'silent') onEvent({event: 'started'});
      startUp.note(request, exchange);
    });
    try {
      const tree = await spawnTree(program, args, {env, onLine});
      const launched: Run = (current = run = {tree, startUp});
      const ended = tree.exited.then((exit) =>
        exit.signal === null ? `exit code ${exit.code}` : `signal ${exit.signal}`,
      );
      const output = (): string[] => tree.lastLines().map((line) => stripVTControlCharacters(line));
      await waitUntilUp({name: program, startUp, ended, output, readiness: options.readiness, progress, signal});
      if (!launched.stoppedOnPurpose) lastUp = startUp;
      void ended.then((how) => {
        if (launched.ending) return;
        launched.ending = tree.kill();
        onEvent({event: 'exited', how, output: output()});
      });
    } catch (error) {
      if (run) await (run.ending ??= run.tree.kill());
      if (!current?.stoppedOnPurpose || signal.aborted) throw error;
    } finally {
      unlisten();
    }
  };

  async function end(how: 'stop' | 'kill'): Promise<void> {
    if (!run) return;
    const {tree, startUp, ending} = run;
    if (ending) {
      // A kill doesn't wait out the grace period of a stop.
      await Promise.all([ending, how === 'kill' && tree.kill()]);
      return;
    }
    run.stoppedOnPurpose = true;
    await (run.ending = tree[how]().then(() => (startUp.phase === 'silent' ? undefined : onEvent({event: 'stopped'}))));
  }

  const controller: Controller = {
    get running() {
      return run !== undefined && run.ending === undefined;
    },
    stop: () => end('stop'),
    kill: () => end('kill'),
    output: () => lines.map((line) => stripVTControlCharacters(line)),
    async start() {
      // A start may still be in progress for a process that has since been killed.
      if (!controller.running && starting) await starting;
      if (!controller.running) starting ??= launch().finally(() => (starting = undefined));
      await starting;
    },
  };
  await controller.start();
  return controller;
}
