// Correct for one Widget a namespace: its child's name doesn't depend on the Widget's.
import {configMapType, type Secret, type Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {pathOf} from '../../src/kube/cluster.js';
import {Uncached} from './uncached.js';

class FixedChildName extends Uncached {
  protected override childPath({metadata}: Widget) {
    return pathOf(configMapType, metadata.namespace, 'widget-config');
  }

  protected override desiredChild(widget: Widget, secret: Secret | undefined) {
    const child = super.desiredChild(widget, secret);
    return {...child, metadata: {...child.metadata, name: 'widget-config'}};
  }
}

await serve(FixedChildName);
