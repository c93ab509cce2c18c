import type {Cluster, RequestOptions} from '../../../kube/cluster.js';

/** The cluster client that trials use. It creates nothing once the run is halted, since the clean-up would miss that. */
export class Creations {
  readonly cluster: Cluster;
  readonly #underWay = new Set<Promise<unknown>>();

  constructor(cluster: Cluster, halt: AbortSignal) {
    const request = async <Reply>(method: string, path: string, options?: RequestOptions): Promise<Reply> => {
      if (method !== 'POST') return cluster.request<Reply>(method, path, options);
      halt.throwIfAborted();
      const reply = cluster.request<Reply>(method, path, options);
      this.#underWay.add(reply);
      return reply.finally(() => this.#underWay.delete(reply));
    };
    this.cluster = {...cluster, request};
  }

  /** Resolves once those that were under way have been answered, and their callers have got the replies. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#underWay);
    await new Promise((resolve) => setImmediate(resolve));
  }
}
