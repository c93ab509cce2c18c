import {setTimeout as sleep} from 'node:timers/promises';
import type {Cluster} from '../../../kube/cluster.js';
import {LineSplitter} from '../../../files/line-splitter.js';
import {networkError, apiErrorOf, send} from '../../../kube/reply.js';
import type {UserError} from '../../../model/user-error.js';
import {Cursor} from './cursor.js';

const FIRST_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 5000;

export interface ContainerLogOptions {
  cluster: Cluster;
  /** The path of the Pod's log subresource. */
  path: string;
  container: string;
  signal: AbortSignal;
  onLine: (line: string) => void;
  /** A line was beyond the limit. */
  onCut: () => void;
  /** The outcome of each attempt to follow. */
  onAttempt: (failure?: UserError) => void;
}

/** Follows one container's log through dropped connections and restarts, without repeating a line. */
export class ContainerLog {
  readonly #cursor = new Cursor();
  #state: {restarts: number; running: boolean};
  #gone = false;
  /** The restart count of the instance last asked for. */
  #instance: number;
  #following = false;
  /** Ends the current stream without reporting an error. */
  #disconnect?: () => void;
  /** Resolves once the lines from before the run have been skipped, or the first attempt to do so has failed. */
  readonly positioned: Promise<void>;
  #mustSkip: boolean;

  constructor(
    private readonly options: ContainerLogOptions,
    state: {restarts: number; running: boolean; old: boolean},
  ) {
    this.#state = state;
    this.#instance = state.old ? state.restarts : 0;
    this.#mustSkip = state.old;
    this.positioned = this.#attempt(() => this.#skipOldLines()).then(() => void this.#follow());
  }

  update(state: {restarts: number; running: boolean}): void {
    if (state.restarts === this.#state.restarts && state.running === this.#state.running) return;
    this.#state = state;
    // The kubelet may have served the new instance before the Pod's status showed the restart.
    if (state.restarts > this.#instance) this.#disconnect?.();
    void this.positioned.then(() => this.#follow());
  }

  /** Call when the Pod has been deleted. Lines already in transit are still read. */
  end(): void {
    this.#gone = true;
  }

  async #follow(): Promise<void> {
    if (this.#following) return;
    this.#following = true;
    const {signal} = this.options;
    for (let backoff = FIRST_BACKOFF_MS; !signal.aborted && !this.#gone;) {
      const [state, since] = [this.#state, this.#cursor.sinceTime];
      await this.#attempt(async () => {
        await this.#skipOldLines();
        // The previous instance may have logged more while we were disconnected. The kubelet may no longer have those
        // lines.
        if (state.restarts > this.#instance) await this.#readNew({previous: 'true'}).catch(() => undefined);
        this.#instance = state.restarts;
        await this.#readNew({follow: 'true'});
      });
      if (!state.running && state === this.#state) break;
      backoff = since === this.#cursor.sinceTime ? Math.min(backoff * 2, MAX_BACKOFF_MS) : FIRST_BACKOFF_MS;
      if (state === this.#state) await sleep(backoff, undefined, {signal}).catch(() => undefined);
    }
    this.#following = false;
  }

  async #attempt(step: () => Promise<void>): Promise<void> {
    const {cluster, signal, onAttempt} = this.options;
    try {
      await step();
    } catch (error) {
      if (!signal.aborted) onAttempt(networkError(error, cluster.server));
    }
  }

  /** Uses the last line's timestamp, since our clock may differ from the node's. */
  async #skipOldLines(): Promise<void> {
    if (!this.#mustSkip) return;
    await this.#read({tailLines: '1'}, (line) => this.#cursor.skipTo(line));
    this.#mustSkip = false;
  }

  #readNew(query: Record<string, string>): Promise<void> {
    const {sinceTime, textIfNew} = this.#cursor.resume('previous' in query);
    return this.#read({...query, ...(sinceTime && {sinceTime})}, (line) => {
      const text = textIfNew(line);
      if (text !== undefined) this.options.onLine(text);
    });
  }

  async #read(query: Record<string, string>, onLine: (line: string) => void): Promise<void> {
    const {cluster, path, container, signal, onCut, onAttempt} = this.options;
    const search = new URLSearchParams({container, timestamps: 'true', ...query}).toString();
    const request = await cluster.open('GET', `${path}?${search}`, {accept: '*/*'});
    const abort = (): void => void request.destroy();
    signal.addEventListener('abort', abort);
    let disconnected = false;
    if (query.follow) {
      this.#disconnect = (): void => {
        disconnected = true;
        abort();
      };
    }
    try {
      const reply = send(request);
      if (signal.aborted) abort();
      if (this.#state.restarts > this.#instance) this.#disconnect?.();
      const response = await reply;
      if (response.statusCode !== 200) throw await apiErrorOf(response, cluster.server);
      onAttempt();
      const lines = new LineSplitter(onCut);
      for await (const chunk of response) for (const line of lines.split(chunk as Buffer)) onLine(line);
    } catch (error) {
      if (!disconnected) throw error;
    } finally {
      this.#disconnect = undefined;
      signal.removeEventListener('abort', abort);
    }
  }
}
