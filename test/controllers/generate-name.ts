import {configMapType, type ConfigMap, type Widget} from '../../src/demo/resources.js';
import {controllerOf} from '../../src/demo/runtime/ownership.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {pathOf} from '../../src/kube/cluster.js';
import {Uncached} from './uncached.js';

/** Names its child with generateName, safely: it lists from the server, keeps the oldest and deletes any surplus. */
class GenerateName extends Uncached {
  protected override async readChild({metadata: {namespace, name, uid}}: Widget) {
    const {items} = await this.cluster.request<{items: ConfigMap[]}>('GET', pathOf(configMapType, namespace));
    const age = ({metadata}: ConfigMap) => `${metadata.creationTimestamp} ${metadata.name}`;
    const [oldest, ...surplus] = items
      // One that has lost its owner is adopted.
      .filter((child) => child.metadata.generateName === `${name}-config-` && (controllerOf(child)?.uid ?? uid) === uid)
      .sort((a, b) => age(a).localeCompare(age(b)));
    for (const {metadata} of surplus) await this.remove(pathOf(configMapType, namespace, metadata.name));
    return oldest;
  }

  protected override createChild({metadata, ...child}: ConfigMap) {
    return super.createChild({...child, metadata: {...metadata, name: '', generateName: `${metadata.name}-`}});
  }
}

await serve(GenerateName);
