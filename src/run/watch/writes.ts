import {setTimeout as sleep} from 'node:timers/promises';
import type {Cluster} from '../../kube/cluster.js';
import type {Session} from '../session/session.js';
import {LiveSources, type SourceOptions} from '../session/live-sources.js';
import type {ObjectTree, Selection} from '../../sources/object-tree.js';
import {WriteScope} from '../../sources/write-scope.js';

const TICK_MS = 50;
/** At the end, how long to wait for the watch events that tell whether a write was to a followed object. */
const FINAL_WAIT_MS = 250;

/** The sources that see writes, narrowed to the followed objects. */
export class WatchedWrites {
  readonly sources: LiveSources;
  readonly #scope: WriteScope;
  readonly #ticker: NodeJS.Timeout;

  constructor(
    cluster: Cluster,
    tree: ObjectTree,
    selection: Selection,
    {history, progress}: Session,
    options: SourceOptions,
  ) {
    const scope = (this.#scope = new WriteScope(tree, selection, (write, at) => history.append(write, at)));
    this.#ticker = setInterval(() => scope.advance(Date.now()), TICK_MS);
    this.sources = new LiveSources(
      {cluster, history, progress, onWrite: (write, at) => scope.take(write, at, Date.now())},
      options,
    );
  }

  /** Records every write seen so far. */
  async drain(): Promise<void> {
    if (this.#scope.holding) await sleep(FINAL_WAIT_MS);
    await this.sources.finish();
    this.#scope.drain();
  }

  async close(): Promise<void> {
    clearInterval(this.#ticker);
    await this.sources.close();
  }
}
