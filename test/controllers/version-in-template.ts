import type {Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {VersionedWorkload} from './versioned-workload.js';

/** Labels the Pods with its own version, so upgrading to it restarts them all. */
class VersionInTemplate extends VersionedWorkload {
  protected override readonly version = '2';

  protected override podLabels(widget: Widget) {
    return {...super.podLabels(widget), version: this.version};
  }
}

await serve(VersionInTemplate);
