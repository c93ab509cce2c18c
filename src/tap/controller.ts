import {stripVTControlCharacters} from 'node:util';
import type {ControllerEvent} from '../history/entry.js';
import {spawnTree, type ProcessTree} from '../process/process-tree.js';
import {UserError} from '../user-error.js';
import {StartUp} from './start-up.js';
import type {Tap} from './tap.js';
import {waitUntilUp} from './wait-until-up.js';

export interface ControllerOptions {
  /** `started` comes with its first request, so that the time spent compiling is not charged to it. */
  onEvent: (event: Omit<ControllerEvent, 'type'>) => void;
  /** Each line of its output. */
  onLine?: (line: string) => void;
  /** What a start is waiting for, whenever that changes. */
  progress?: (message: string) => void;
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
  /** Starts it again, unless it is running. Resolves when it is up. */
  start(): Promise<void>;
}

interface Run {
  tree: ProcessTree;
  up: boolean;
  /** Set once the run is over, for whatever reason. Resolves when its last process has gone. */
  ending?: Promise<void>;
}

/** Resolves when the controller is up. If it never gets that far, nothing is left running. */
export async function startController(command: string[], tap: Tap, options: ControllerOptions): Promise<Controller> {
  const {onEvent, onLine, progress, signal} = options;
  const [program, ...args] = command.map((word) => word.split('{kubeconfig}').join(tap.kubeconfig));
  if (!program) throw new UserError('Give the command that runs the controller after "--", as in: -- go run ./cmd');
  // With these set, a client may take itself to be in a Pod and go round the tap, to another cluster.
  const {KUBERNETES_SERVICE_HOST, KUBERNETES_SERVICE_PORT, ...inherited} = process.env;
  const env = {...inherited, KUBECONFIG: tap.kubeconfig};

  let run: Run | undefined;
  let starting: Promise<void> | undefined;

  const launch = async (): Promise<void> => {
    await run?.ending;
    signal.throwIfAborted();
    const startUp = new StartUp();
    const unlisten = tap.listen((route, exchange) => {
      if (startUp.phase === 'silent') onEvent({event: 'started'});
      startUp.note(route, exchange);
    });
    try {
      const tree = await spawnTree(program, args, {env, onLine});
      const current: Run = (run = {tree, up: false});
      const ended = tree.exited.then((exit) =>
        exit.signal === null ? `exit code ${exit.code}` : `signal ${exit.signal}`,
      );
      const output = (): string[] => tree.lastLines().map((line) => stripVTControlCharacters(line));
      await waitUntilUp({name: program, startUp, ended, output, progress, signal});
      current.up = true;
      void ended.then((how) => {
        if (current.ending) return;
        current.ending = tree.kill();
        onEvent({event: 'exited', how, output: output()});
      });
    } catch (error) {
      if (run) await (run.ending ??= run.tree.kill());
      throw error;
    } finally {
      unlisten();
    }
  };

  async function end(how: 'stop' | 'kill'): Promise<void> {
    if (!run) return;
    const {tree, up} = run;
    await (run.ending ??= tree[how]().then(() => (up ? onEvent({event: 'stopped'}) : undefined)));
  }

  const controller: Controller = {
    get running() {
      return run !== undefined && run.ending === undefined;
    },
    stop: () => end('stop'),
    kill: () => end('kill'),
    async start() {
      if (!controller.running) starting ??= launch().finally(() => (starting = undefined));
      await starting;
    },
  };
  await controller.start();
  return controller;
}
