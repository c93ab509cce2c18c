import type {Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {Finalizing} from './finalizing.js';

/** Checks that its child has gone, and takes the NotFound that says so for an error. */
class StuckFinalizer extends Finalizing {
  protected override async cleanUp(widget: Widget) {
    const path = this.childPath(widget);
    while (await this.cluster.request('GET', path)) await this.remove(path);
  }
}

await serve(StuckFinalizer);
