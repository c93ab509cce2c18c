import {serve} from '../../src/demo/runtime/serve.js';
import {pathOf} from '../../src/kube/cluster.js';
import {DEPLOYMENTS} from './serving.js';
import {Tuned} from './tuned.js';

/** Applies each generation once, and remembers that by name. A Server that is made again starts at the same one. */
class RemembersGeneration extends Tuned {
  readonly #applied = new Map<string, number>();

  protected override async sync(server) {
    const {namespace, name, generation} = server.metadata;
    if (this.#applied.get(`${namespace}/${name}`) === generation)
      return this.call('GET', pathOf(DEPLOYMENTS, namespace, name));
    const workload = await super.sync(server);
    this.#applied.set(`${namespace}/${name}`, generation);
    return workload;
  }
}

await serve(RemembersGeneration);
