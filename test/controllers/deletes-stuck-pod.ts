import {setTimeout as sleep} from 'node:timers/promises';
import {serve} from '../../src/demo/runtime/serve.js';
import {PODS} from '../../src/kube/core.js';
import {Serving, STATEFUL_SETS} from './serving.js';

/** Correct. After a while, it deletes a Pending Pod that is not of its StatefulSet's latest revision. */
class DeletesStuckPod extends Serving {
  protected override readonly workloadType = STATEFUL_SETS;

  protected override async sync(server) {
    const set = await super.sync(server);
    if (set.status.observedGeneration !== set.metadata.generation) return set;
    for (const pod of await this.podsOf(server)) {
      if (pod.status.phase !== 'Pending') continue;
      if (pod.metadata.labels['controller-revision-hash'] === set.status.updateRevision) continue;
      await sleep(1000);
      await this.remove(PODS, pod);
    }
    return set;
  }
}

await serve(DeletesStuckPod);
