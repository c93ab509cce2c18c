import {basename} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {describeExit, spawnTree, type ProcessTree} from '../process/process-tree.js';
import {messageOf, UserError} from '../model/user-error.js';

const START_TIMEOUT_MS = 120_000;
const POLL_MS = 50;
/** Go's garbage collector then runs less often. A run is short of CPU long before it is short of memory. */
const FEWER_COLLECTIONS = {GOGC: '400', GOMEMLIMIT: '1GiB'};

/** Another process took a port between our choosing it and a component's binding it. */
export class PortTaken extends UserError {}

/** The processes of one control plane. If one exits, the whole control plane has failed. */
export class Components {
  /** Resolves with a message if one ends by itself. */
  readonly failure: Promise<string>;
  #fail!: (message: string) => void;
  #exitError?: UserError;
  #stopping = false;
  readonly #trees: ProcessTree[] = [];

  constructor(
    private readonly dir: string,
    private readonly signal?: AbortSignal,
  ) {
    this.failure = new Promise((resolve) => (this.#fail = resolve));
  }

  async start(
    binary: string,
    flags: Record<string, string | number | boolean>,
    onLine?: (line: string) => void,
  ): Promise<void> {
    let portTaken = false;
    const tree = await spawnTree(
      binary,
      Object.entries(flags).map(([name, value]) => `--${name}=${value}`),
      {
        cwd: this.dir,
        // Not the user's environment: ETCD_* and KUBERNETES_* variables would reconfigure the components.
        env: {
          PATH: process.env.PATH,
          HOME: this.dir,
          TMPDIR: this.dir,
          ...FEWER_COLLECTIONS,
          ...(process.arch === 'arm64' && {ETCD_UNSUPPORTED_ARCH: 'arm64'}),
        },
        onLine(line) {
          portTaken ||= line.includes('address already in use');
          onLine?.(line);
        },
      },
    );
    this.#trees.push(tree);
    void tree.exited.then((exit) => {
      if (this.#stopping) return;
      const output = tree
        .lastLines()
        .slice(-5)
        .map((line) => `  ${line.slice(0, 300)}`);
      const headline = `The sandbox's ${basename(binary)} ${describeExit(exit)}.`;
      const message = output.length === 0 ? headline : [`${headline} Its last output:`, ...output].join('\n');
      this.#exitError ??= portTaken ? new PortTaken(message) : new UserError(message);
      this.#fail(message);
    });
  }

  /** Polls a condition, for which throwing means not yet. Gives up at once if a component dies. */
  async waitFor(what: string, condition: (signal: AbortSignal) => boolean | Promise<boolean>): Promise<void> {
    const deadline = performance.now() + START_TIMEOUT_MS;
    for (let lastError = ''; ; await sleep(POLL_MS)) {
      this.signal?.throwIfAborted();
      if (this.#exitError) throw this.#exitError;
      if (this.#stopping) throw new UserError('The sandbox was stopped.');
      if (performance.now() > deadline) {
        throw new UserError(
          `The sandbox waited ${START_TIMEOUT_MS / 1000}s for ${what} and gave up. ${lastError}`.trim(),
        );
      }
      try {
        // A process that took our port may accept a connection and never answer.
        if (await condition(AbortSignal.timeout(2000))) return;
      } catch (error) {
        lastError = messageOf(error).slice(0, 300);
      }
    }
  }

  /** Their data is thrown away, so there is nothing for a graceful shutdown to save. */
  async kill(): Promise<void> {
    this.#stopping = true;
    await Promise.all(this.#trees.map((tree) => tree.kill()));
  }
}
