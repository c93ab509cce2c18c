import {setTimeout as sleep} from 'node:timers/promises';
import type {History} from '../history/history.js';
import type {Cluster} from '../kube/cluster.js';
import type {Progress} from '../report/progress.js';
import type {Follower} from '../sources/files/follow-file.js';
import type {OnWrite} from '../sources/finished-write.js';
import type {ObjectTree, Selection} from '../sources/object-tree.js';
import {WriteScope} from '../sources/write-scope.js';
import {watchAuditLog} from '../sources/audit/audit-logs.js';

const TICK_MS = 50;
/** At the end, how long writes that are still undecided get for their watch events. */
const LAST_CALL_MS = 250;

/** The sources that see writes, narrowed to the followed objects. */
export class WatchedWrites {
  /** The controller ended by itself, so there is no more to see. */
  controllerExited = false;

  readonly #scope: WriteScope;
  readonly #ticker: NodeJS.Timeout;
  readonly #auditLogs: Follower[] = [];
  #tap?: {close(): Promise<void>};
  #controller?: {stop(): Promise<void>};
  readonly #onWrite: OnWrite = (write, at) => this.#scope.take(write, at, Date.now());

  constructor(
    tree: ObjectTree,
    selection: Selection,
    private readonly history: History,
  ) {
    this.#scope = new WriteScope(tree, selection, (write, at) => history.append(write, at));
    this.#ticker = setInterval(() => this.#scope.advance(Date.now()), TICK_MS);
  }

  async followAuditLog(path: string): Promise<void> {
    this.#auditLogs.push(await watchAuditLog(path, this.#onWrite, this.history));
  }

  /** Resolves once the controller is up behind the tap. */
  async runController(cluster: Cluster, command: string[], progress: Progress, signal: AbortSignal): Promise<void> {
    const [{startTap}, {startController}] = await Promise.all([
      import('../tap/tap.js'),
      import('../tap/controller.js'),
    ]);
    const tap = await startTap(cluster, {onWrite: this.#onWrite});
    this.#tap = tap;
    this.#controller = await startController(command, tap, {
      signal,
      progress: (text) => progress.update(text),
      onEvent: (event) => {
        this.controllerExited ||= event.event === 'exited';
        this.history.append({type: 'controller', ...event});
      },
    });
  }

  /** Records every write seen so far. The controller runs on: what it does as it shuts down is not judged. */
  async drain(): Promise<void> {
    if (this.#scope.holding) await sleep(LAST_CALL_MS);
    await Promise.all(this.#auditLogs.map((log) => log.close()));
    this.#scope.drain();
  }

  async close(): Promise<void> {
    clearInterval(this.#ticker);
    try {
      await this.#controller?.stop();
    } finally {
      await Promise.all([this.#tap, ...this.#auditLogs].map(async (source) => source?.close()));
    }
  }
}
