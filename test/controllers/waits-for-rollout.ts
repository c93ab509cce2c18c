import {serve} from '../../src/demo/runtime/serve.js';
import {pathOf} from '../../src/kube/cluster.js';
import {Serving, STATEFUL_SETS} from './serving.js';

/** Takes no new spec while a rollout is under way, so one that can't finish is never corrected. */
class WaitsForRollout extends Serving {
  protected override readonly workloadType = STATEFUL_SETS;

  protected override async sync(server) {
    const current = await this.call('GET', pathOf(STATEFUL_SETS, server.metadata.namespace, server.metadata.name));
    return current && current.status.readyReplicas !== current.spec.replicas ? current : super.sync(server);
  }
}

await serve(WaitsForRollout);
