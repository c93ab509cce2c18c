import type {Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WithMembers} from './with-members.js';

/** Deletes members on its cache's word alone, and goes on with the reconcile once it has removed its finalizer. */
class DeletesFromCache extends WithMembers {
  protected override async finalize(widget: Widget) {
    await super.finalize(widget);
    await this.syncMembers(widget, widget.spec.size);
  }
}

await serve(DeletesFromCache);
