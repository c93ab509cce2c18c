import type {Secret, Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Counts the specs that it has acted on, so its status rightly depends on the path taken. */
class RevisionCounter extends WidgetController {
  protected override desiredStatus(widget: Widget, secret?: Secret) {
    const isNew = widget.status?.observedGeneration !== widget.metadata.generation;
    return {...super.desiredStatus(widget, secret), revision: Number(widget.status?.revision ?? 0) + Number(isNew)};
  }
}

await serve(RevisionCounter);
