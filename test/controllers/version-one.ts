// The version to upgrade from. It has a flaw of its own: it writes the time into the status without end.
import type {Secret, Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {VersionedWorkload} from './versioned-workload.js';

class VersionOne extends VersionedWorkload {
  protected override desiredStatus(widget: Widget, secret: Secret | undefined) {
    return {...super.desiredStatus(widget, secret), checkedAt: new Date().toISOString()};
  }

  protected override enqueue(key: string) {
    setTimeout(() => super.enqueue(key), 50);
  }
}

await serve(VersionOne);
