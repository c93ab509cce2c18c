import {configMapType, type ConfigMap} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';
import {pathOf} from '../../src/kube/cluster.js';

/** Labels a new child with two requests at a time. In several rounds, as the first may wait for a connection. */
class ParallelWrites extends WidgetController {
  protected override async createChild(child: ConfigMap) {
    await super.createChild(child);
    const path = pathOf(configMapType, child.metadata.namespace, child.metadata.name);
    const label = (key: string) => this.cluster.request('PATCH', path, {body: {metadata: {labels: {[key]: 'yes'}}}});
    for (const round of [1, 2, 3, 4]) await Promise.all([label(`left-${round}`), label(`right-${round}`)]);
  }
}

await serve(ParallelWrites);
