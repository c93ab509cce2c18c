import type {Cluster, RequestOptions} from '../../kube/cluster.js';

/** The trials' way to the cluster. An object created behind the clean-up's back would stay, so a halt ends creating. */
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

  /** Resolves once those that were under way have been answered, and their callers have heard. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#underWay);
    await new Promise((resolve) => setImmediate(resolve));
  }
}
