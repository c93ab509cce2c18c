import type {Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {Finalizing} from './finalizing.js';

/** Removes its finalizer, and only then the child. If it dies in between, nothing is left to remind it. */
class ReleasesBeforeCleanUp extends Finalizing {
  protected override async finalize(widget: Widget) {
    await super.finalize(widget);
    await super.cleanUp(widget);
  }

  protected override async cleanUp() {}
}

await serve(ReleasesBeforeCleanUp);
