import type {ConfigMap, Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {hasCode} from '../../src/kube/api-error.js';
import {Uncached} from './uncached.js';

/** Takes a Conflict on its child for an immutable field, and so deletes the child to make it again. */
class DeletesOnConflict extends Uncached {
  protected override async syncChild(widget: Widget, desired: ConfigMap) {
    try {
      return await super.syncChild(widget, desired);
    } catch (error) {
      if (hasCode(error, 409)) await this.remove(this.childPath(widget));
      throw error;
    }
  }
}

await serve(DeletesOnConflict);
