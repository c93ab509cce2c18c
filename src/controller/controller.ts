import {stripVTControlCharacters} from 'node:util';
import type {ControllerEvent} from '../model/entry.js';
import {spawnTree, type ProcessTree} from '../process/process-tree.js';
import {UserError} from '../model/user-error.js';
import {fillIn, inShell} from './command-line.js';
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
  /** A shell command that runs an older version, which gets all that the controller gets. */
  oldVersion?: {line: string; readiness?: ReadinessCheck};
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
  /** Stops whichever version is running, and starts the old one. To go back, call `stop` and `start`. */
  startOldVersion(): Promise<OldVersionRun>;
  /** Its last lines of output, over all its runs. The old version's are left out. */
  output(): string[];
}

/** The old version is not under test, so its exit is told here, and is only a `stopped` event. */
export interface OldVersionRun {
  /** `exit code 1` or `signal SIGSEGV`, once it has ended by itself. */
  readonly exit?: string;
  output(): string[];
}

/** One of the programs that take turns as the controller. */
interface Version {
  /** For messages. */
  name: string;
  command: string[];
  env: NodeJS.ProcessEnv;
  isOld?: true;
  readiness?: ReadinessCheck;
  lastUp?: StartUp;
}

interface Run {
  tree: ProcessTree;
  startUp: StartUp;
  /** It was stopped or killed on purpose. */
  stoppedOnPurpose?: boolean;
  /** How it ended, if it did so by itself after it was up. */
  exit?: string;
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
  const {onEvent, progress, standIn, readiness, oldVersion, signal} = options;
  const [program, ...args] = fillIn(command, tap.kubeconfig, standIn);
  if (!program) throw new UserError('Give the command that runs the controller after "--", as in: -- go run ./cmd');
  const envFor = (name: string): NodeJS.ProcessEnv => environmentFor(tap.kubeconfig, standIn?.env ?? process.env, name);
  const tested: Version = {name: program, command: [program, ...args], env: envFor(program), readiness};
  const old: Version | undefined = oldVersion && {
    name: '--upgrade-from',
    command: fillIn(inShell(oldVersion.line), tap.kubeconfig, standIn),
    env: envFor(/\S+/.exec(oldVersion.line)?.[0] ?? ''),
    isOld: true,
    readiness: oldVersion.readiness,
  };

  let run: Run | undefined;
  let starting: Promise<void> | undefined;
  const lines: string[] = [];
  const onLine = (line: string): void => {
    if (lines.push(line) > KEPT_LINES) lines.shift();
    options.onLine?.(line);
  };

  const launch = async (version: Version): Promise<void> => {
    const {name, env, isOld} = version;
    const [file = '', ...words] = version.command;
    await run?.ending;
    // Leases are freed at a restart and not at a stop, because `watch` stops its controller too and must never write.
    if (run) await tap.releaseLeases();
    signal.throwIfAborted();
    const startUp = new StartUp(undefined, version.lastUp);
    let current: Run | undefined;
    const unlisten = tap.listen((request, exchange) => {
      if (startUp.phase === 'silent') onEvent({event: 'started', ...(isOld && {isOld})});
      startUp.note(request, exchange);
    });
    try {
      const tree = await spawnTree(file, words, {env, onLine: isOld ? options.onLine : onLine});
      const launched: Run = (current = run = {tree, startUp});
      const ended = tree.exited.then((exit) =>
        exit.signal === null ? `exit code ${exit.code}` : `signal ${exit.signal}`,
      );
      const output = (): string[] => outputOf(launched);
      await waitUntilUp({name, startUp, ended, output, readiness: version.readiness, progress, signal});
      if (!launched.stoppedOnPurpose) version.lastUp = startUp;
      void ended.then((how) => {
        if (launched.ending) return;
        launched.ending = tree.kill();
        launched.exit = how;
        onEvent(isOld ? {event: 'stopped'} : {event: 'exited', how, output: output()});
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
      if (!controller.running) starting ??= launch(tested).finally(() => (starting = undefined));
      await starting;
    },
    async startOldVersion() {
      if (!old) throw new Error('no old version was given');
      await starting;
      await end('stop');
      await (starting = launch(old).finally(() => (starting = undefined)));
      const launched = run as Run;
      return {
        get exit() {
          return launched.exit;
        },
        output: () => outputOf(launched),
      };
    },
  };
  await controller.start();
  return controller;
}

function outputOf({tree}: Run): string[] {
  return tree.lastLines().map((line) => stripVTControlCharacters(line));
}
