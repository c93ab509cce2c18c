// Correct after version-one: it relabels the Deployment and adds to the ConfigMap, and leaves the Pod template alone.
import type {Secret, Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {VersionedWorkload} from './versioned-workload.js';

class UpgradesInPlace extends VersionedWorkload {
  protected override readonly version = '2';

  protected override desiredData(widget: Widget, secret: Secret | undefined) {
    return {...super.desiredData(widget, secret), format: '2'};
  }
}

await serve(UpgradesInPlace);
